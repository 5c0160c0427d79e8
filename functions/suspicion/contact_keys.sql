select coalesce(
    nullif(case field
        when 'phone' then {{ function('phone_keys') }}(value, coalesce(
            {%- for name in ['lead_country', 'country_code', 'country', 'country_name'] %}
                {{ function('country_code') }}(nullif(record ->> '{{ name }}', '')){{ ',' if not loop.last }}
            {%- endfor %}
        ))
        when 'website' then {{ function('site_keys') }}(value)
        when 'name' then array_remove(array[{{ function('name_key') }}(value)], null)
        when 'address' then array_remove(array[
            {{ function('address_key') }}(value, record ->> 'city', record ->> 'postcode')
        ], null)
        when 'email' then {{ function('email_keys') }}(value)
    end, '{}'),
    array_remove(array[nullif({{ function('bare_value') }}(field, value), '')], null)
)
