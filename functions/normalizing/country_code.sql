{%- set names = seed_lookup(
    '(select iso2, unnest(string_to_array(names, \'|\') || iso3) as name from ' ~ ref('countries') ~ ') as spellings',
    function('place_key') ~ '(name)', 'iso2'
) -%}
declare
    code text collate "C" := upper(btrim(left(country, 500)) collate "C");
    part text collate "C";
begin
    if code = '' then
        return null;
    elsif {{ seed_lookup(ref('countries'), 'iso2') }} ? code then
        return code;
    end if;
    -- A geocoder names the country last, and in each of its languages: "Gent, België / Belgique".
    foreach part in array code || string_to_array(split_part(code, ',', -1), '/') loop
        code := {{ names }} ->> {{ function('place_key') }}(part);
        if code is not null then
            return code;
        end if;
    end loop;
    -- A subdivision's code, or a code between other kinds of space.
    code := substring(upper({{ function('fold_text') }}(country) collate "C") from '^\s*([A-Z]{2})(?:-[A-Z0-9]{1,3})?\s*$');
    return case when {{ seed_lookup(ref('countries'), 'iso2') }} ? code then code end;
end
