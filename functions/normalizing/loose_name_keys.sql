declare
    key text collate "C";
    spelling text collate "C";
    spellings text[] collate "C";
    loose text[] collate "C" := '{}';
begin
    foreach key in array keys loop
        continue when key is null or {{ is_ascii('key') }};
        spellings := array[{{ function('latin_key') }}(key)];
        if key ~ '[жхцчшђџ]' then
            -- Serbian's own Latin letters, as they are once they have lost their accents.
            spellings := spellings || {{ function('latin_key') }}(translate(replace(key, 'џ', 'dz'), 'жхцчшђ', 'zhccsd'));
        end if;
        if key ~ '[a-z]{3}' then
            spellings := spellings || array[
                {{ function('name_key') }}(regexp_replace(key, '[^a-z0-9 ]+', ' ', 'g')),
                {{ function('name_key') }}(regexp_replace(key, '[a-z]+', ' ', 'g'))
            ];
        end if;
        foreach spelling in array spellings loop
            if spelling <> all(keys || loose) and octet_length({{ function('name_core') }}(spelling)) >= 3 then
                loose := loose || spelling;
            end if;
        end loop;
    end loop;
    return loose[:20];
end
