{%- set was = "(answered -> 'object')" -%}
{%- set now = "(asked -> 'object')" -%}
{%- set keys = function('contact_keys') -%}
{%- set place = "asked #> '{normalized,object}'" -%}
-- An OSM lead says nothing new when its blanks are filled from its object's surroundings.
with ignored as (
    select 'email'::text || array(
        select field from unnest(array['address', 'city', 'postcode']) as field
        where
            answered #>> '{lead,source}' = 'OSM'
            and {{ function('value_grade') }}(field, coalesce(answered -> 'lead' ->> field, ''), null) = 0
    ) as fields
)

select coalesce(
    (answered -> 'lead') - ignored.fields = (asked -> 'lead') - ignored.fields
    {%- for path in [
        'normalized,lead,lat', 'normalized,lead,lon', 'normalized,lead,country', 'tombstone_id', 'known_name',
        'sign'
    ] %}
        and answered #> '{ {{ path }} }' is not distinct from asked #> '{ {{ path }} }'
    {%- endfor %}
    and case
        when answered -> 'values_version' = asked -> 'values_version' then {{ was }} - 'email' = {{ now }} - 'email'
        -- Under a lower `values_version` other tags were shown, and uncleaned. So only what both show can differ.
        else
            not exists (
                select 1 from jsonb_each_text({{ was }} - array['email', 'category']) as shown (field, value)
                cross join lateral (select {{ now }} ->> field as today) as asked_now
                where case
                    when field = 'name' then value is distinct from today
                    when field = 'address'
                        then exists (
                            select 1 from unnest({{ function('address_parts') }}(value)) as part
                            where strpos({{ unicode_lower('today') }}, part) = 0
                        )
                    else
                        today is not null
                        and not {{ keys }}(field, value, {{ place }}) && {{ keys }}(field, today, {{ place }})
                end
            )
    end,
    false
)
from ignored
