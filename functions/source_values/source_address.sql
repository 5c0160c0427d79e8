{%- set line = function('street_line') ~ '(tags)' -%}
-- The old scraper's layout, so that new leads read like the others. It read only addr:street.
select coalesce(
    nullif({{ first_tag('tags', ['addr:full']) }}, ''),
    concat_ws(
        ', ',
        coalesce(nullif({{ line }}, ''), nullif({{ first_tag('tags', ['addr:housenumber']) }}, '')),
        case
            when {{ field_tag('tags', 'area') }} = '' then null
            -- A Japanese line holds its quarter already.
            when tags ?| array['addr:street', 'addr:place'] or strpos({{ line }}, {{ field_tag('tags', 'area') }}) = 0
                then {{ field_tag('tags', 'area') }}
        end
        {%- for field in ['city', 'state_region', 'postcode', 'lead_country'] %},
            nullif({{ field_tag('tags', field) }}, '')
        {%- endfor %}
    )
)
