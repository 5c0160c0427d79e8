{%- set parts = function('address_parts') -%}
select coalesce(
    case
        when offered = '' then true
        when
            field = 'category' and offered = {{ function('business_category') }}(tags)
            and {{ function('business_trade') }}(tags) is null
            then true
        when field = 'email' then {{ function('email_keys') }}(offered) = '{}'
        when field = 'phone' and length(regexp_replace(offered, '[^0-9]', '', 'g')) < 5 then true
        when field = 'phone' and {{ is_filler_number("regexp_replace(offered, '[^0-9]', '', 'g')") }} then true
        when held = '' then false
        when field = 'name' then {{ first_tag('tags', ['name']) }} = ''
        when field = 'category' then offered = 'yes'
        -- A page on a shared host says less than a domain of one's own.
        when field = 'website'
            then
                coalesce(({{ function('site_keys') }}(offered))[1] ~ '[/?]', true)
                and ({{ function('site_keys') }}(held))[1] !~ '[/?]'
        when field = 'phone'
            then
                length(regexp_replace(offered, '[^0-9]', '', 'g')) < length(regexp_replace(held, '[^0-9]', '', 'g'))
                and strpos(
                    regexp_replace(held, '[^0-9]', '', 'g'), ltrim(regexp_replace(offered, '[^0-9]', '', 'g'), '0')
                ) > 0
        when field = 'address'
            then
                {{ parts }}(offered) <@ {{ parts }}(held)
                -- A town alone does not replace a street.
                or (
                    {{ function('street_address') }}(tags) = '' and not {{ parts }}(held) <@ {{ parts }}(offered)
                    and (known_tags is null or {{ function('street_address') }}(known_tags) <> '')
                )
        when field = 'postcode' then starts_with(held, offered)
    end,
    false
)
