declare
    letters text collate "C" := replace(left(key, 200), 'ου', 'ou');
    letter text;
    spelled text collate "C" := '';
begin
    if {{ is_ascii('key') }} then
        return key;
    elsif letters ~ '[\uac00-\ud7a3]' then
        -- A Korean syllable is spelled by its parts.
        letters := normalize(letters, nfd);
    end if;
    foreach letter in array string_to_array(letters, null) loop
        spelled := spelled || case when ascii(letter) < 128 then letter else coalesce({{ letter_lookup('latin') }} ->> letter, '') end;
    end loop;
    if strpos(spelled, '<') > 0 then
        -- A small kana replaces the vowel before it: shi and ya are sha.
        spelled := regexp_replace(spelled, '(?<=sh|ch|j)i<y|[aeiou]?<', '', 'g');
    end if;
    return {{ function('name_key') }}(spelled);
end
