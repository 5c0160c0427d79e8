{%- set parts = function('address_parts') -%}
select coalesce(
    case field
        when 'name' then {{ first_tag('tags', ['name']) }} = '' or {{ function('name_fault') }}(offered) is not null
        -- A hotel that gains a bar is still a hotel.
        when 'category' then held = any({{ function('business_categories') }}(tags))
        when 'phone'
            then {{ function('phone_keys') }}(offered, country) <@ {{ function('phone_keys') }}(held, country)
        when 'address' then {{ parts }}(offered) <@ {{ parts }}(held)
        when 'postcode' then starts_with(held, offered)
    end,
    false
)
