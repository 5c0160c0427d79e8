{%- set parts = function('address_parts') -%}
select coalesce(
    case field
        when 'name'
            then
                {{ function('name_fault') }}(offered) is not null
                -- A translation or a brand, where the lead has the name itself.
                or {{ first_tag('tags', ['name']) }} = '' and coalesce(known_tags ? 'name', true)
        -- A hotel that gains a bar is still a hotel.
        when 'category' then held = any({{ function('business_categories') }}(tags))
        when 'phone'
            then {{ function('phone_keys') }}(offered, country) <@ {{ function('phone_keys') }}(held, country)
        when 'email' then {{ function('email_keys') }}(offered) <@ {{ function('email_keys') }}(held)
        -- A page that only `url` names.
        when 'website'
            then split_part(offered, '/', 4) <> '' and {{ function('best_website') }}(tags - 'url') = ''
        when 'address'
            then
                {{ parts }}(offered) <@ {{ parts }}(held)
                -- The same street without its number, whatever else it gains.
                or not tags ? 'addr:housenumber' and {{ parts }}(split_part(offered, ',', 1)) <@ {{ parts }}(held)
                and not {{ parts }}(split_part(held, ',', 1)) <@ {{ parts }}(offered)
        when 'postcode' then starts_with(held, offered)
    end,
    false
)
