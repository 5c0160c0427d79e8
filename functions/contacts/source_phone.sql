{%- set hour = '(?:[01]?[0-9]|2[0-4])' -%}
declare
    written text collate "C" := btrim(left(phone, 500));
    numbers text[] collate "C" := {{ function('phone_numbers') }}(written, country);
    number text collate "C";
    valid text[] collate "C" := '{}';
    possible text collate "C";
begin
    if array[translate(written, ' -', '')] = numbers and strpos(written, '  ') = 0 then
        return written;
    end if;
    -- Opening hours would pass for a number in some countries.
    written := regexp_replace(
        {{ visible('written') }},
        '(?<![0-9.]){{ hour }}[.:h][0-5][05] ?[-–] ?{{ hour }}[.:h][0-5][059](?![0-9.])|^(?:0[6-9]|1[0-2])[03]0-{{ hour }}[03]0$',
        ';', 'g'
    );
    foreach number in array {{ function('phone_numbers') }}(written, country) loop
        if {{ function('is_number_of_kind') }}('valid', number) then
            number := {{ function('international_number') }}(number);
            valid := array_remove(valid, number) || number;
        -- A range may be newer than our list. But without its plus, such a number may as well lack its area code.
        elsif possible is null and strpos(translate(written, ' -.()/', ''), number) > 0 then
            possible := {{ function('international_number') }}(number);
        end if;
    end loop;
    if cardinality(valid) = 1 then
        return valid[1] || coalesce(' ext. ' || substring(lower(written) from '(?:ext[a-z]*|[ 0-9]x|poste)[ .:=]*([0-9]{1,6})\)?$'), '');
    elsif valid <> '{}' or possible is not null then
        return coalesce(nullif(array_to_string(valid[:5], ';'), ''), possible);
    end if;
    if strpos(written, '/') > 0 or strpos(written, ' - ') > 0 then
        -- Such a sign may follow an area code, so only now is it taken to end a number.
        return {{ this }}(replace(replace(written, '/', ';'), ' - ', ';'), country);
    end if;
    -- Where the country is unknown, a national number can be neither judged nor completed.
    number := translate(written, ' -.()/', '');
    return case
        when country is null and number ~ '^[0-9]{7,12}$' and not {{ is_filler_number('number') }} then written
        else ''
    end;
end
