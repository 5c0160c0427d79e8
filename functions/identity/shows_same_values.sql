{%- set was = "(answered -> 'object')" -%}
{%- set now = "(asked -> 'object')" -%}
select coalesce(
    (answered -> 'lead') - 'email' = (asked -> 'lead') - 'email'
    {%- for path in [
        'normalized,lead,lat', 'normalized,lead,lon', 'normalized,lead,country', 'tombstone_id', 'known_name',
        'sign'
    ] %}
        and answered #> '{ {{ path }} }' is not distinct from asked #> '{ {{ path }} }'
    {%- endfor %}
    and case
        when answered -> 'values_version' = asked -> 'values_version' then {{ was }} - 'email' = {{ now }} - 'email'
        -- Under a lower `values_version` fewer tags were shown, and a list of sites was shown whole.
        else
            {{ now }} @> ({{ was }} - array['email', 'address', 'website'])
            and starts_with(coalesce({{ was }} ->> 'website', ''), coalesce({{ now }} ->> 'website', ''))
            and not exists (
                select 1 from unnest({{ function('address_parts') }}({{ was }} ->> 'address')) as part
                where strpos({{ unicode_lower("coalesce(" ~ now ~ " ->> 'address', '')") }}, part) = 0
            )
    end,
    false
)
