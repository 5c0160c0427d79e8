{%- set area = field_tag('tags', 'area') -%}
-- The old scraper's layout, so that new leads read like the others. It read only addr:street, and no unit.
declare
    whole text := {{ first_tag('tags', ['addr:full']) }};
    line text := {{ function('street_line') }}(tags);
    unit text collate "C" := {{ first_tag('tags', ['addr:unit', 'contact:unit']) }};
begin
    unit := case when unit = '' then null when unit ~ '^(?:#|[A-Za-z]{3})' then unit else 'Unit ' || unit end;
    if whole not in ('', {{ field_tag('tags', 'city') }}) and {{ function('value_grade') }}('address', whole, null) > 0 then
        return concat_ws(', ', whole, case when strpos(whole, split_part(unit, ' ', -1)) = 0 then unit end);
    elsif line = '' or {{ function('value_grade') }}('address', line, null) = 0 then
        return '';
    end if;
    return concat_ws(
        ', ',
        line,
        unit,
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
