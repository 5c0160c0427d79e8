declare
    key text;
    number text;
    doubtful text := '';
begin
    foreach key in array array{{ all_field_tags('phone') }} loop
        continue when not tags ? key;
        number := {{ function('source_phone') }}(tags ->> key, country);
        tags := tags - key;
        if number <> '' and (
            doubtful = '' and not tags ?| array{{ all_field_tags('phone') }}
            or {{ function('value_grade') }}('phone', number, country) = 2
        ) then
            return number;
        end if;
        doubtful := coalesce(nullif(doubtful, ''), number);
    end loop;
    return doubtful;
end
