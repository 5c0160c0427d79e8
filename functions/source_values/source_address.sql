{%- set area = field_tag('tags', 'area') -%}
-- The old scraper's layout, so that new leads read like the others. It read only addr:street, and no unit.
declare
    whole text := {{ first_tag('tags', ['addr:full']) }};
    line text := {{ function('street_line') }}(tags);
    unit text collate "C" := {{ first_tag('tags', ['addr:unit', 'contact:unit']) }};
begin
    if whole <> '' and {{ function('value_grade') }}('address', whole, null) > 0 then
        return whole;
    elsif line = '' or {{ function('value_grade') }}('address', line, null) = 0 then
        return '';
    end if;
    return concat_ws(
        ', ',
        line,
        case when unit = '' then null when unit ~ '^(?:#|[A-Za-z]{3})' then unit else 'Unit ' || unit end,
        case
            when {{ area }} = '' then null
            -- A Japanese line holds its quarter already.
            when tags ?| array['addr:street', 'addr:place'] or strpos(line, {{ area }}) = 0 then {{ area }}
        end
        {%- for field in ['city', 'state_region', 'postcode', 'lead_country'] %},
            nullif({{ field_tag('tags', field) }}, '')
        {%- endfor %}
    );
end
