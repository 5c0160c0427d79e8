{%- set spellings = "cross join unnest(string_to_array(names, '|') || iso3) as name" -%}
{%- set codes = seed_lookup('countries', 'iso2') -%}
declare
    code text collate "C" := upper(country collate "C");
    part text collate "C";
begin
    if {{ codes }} ? code then
        return code;
    end if;
    -- A geocoder names the country last, and in each of its languages: "Gent, België / Belgique".
    code := {{ seed_lookup('countries', 'name', 'iso2', joined=spellings) }} ->> split_part(country collate "C", ', ', -1);
    if code is not null then
        return code;
    end if;
    foreach part in array country || string_to_array(right(split_part(country collate "C", ',', -1), 200), '/') loop
        code := {{ seed_lookup('countries', function('place_key') ~ '(name)', 'iso2', joined=spellings) }} ->> {{ function('place_key') }}(part);
        if code is not null then
            return code;
        end if;
    end loop;
    -- A code between spaces, or a subdivision's.
    code := substring(upper({{ function('fold_text') }}(country) collate "C") from '^\s*([A-Z][A-Z])(?:-[A-Z0-9]{1,3})?\s*$');
    return case when {{ codes }} ? code then code end;
end
