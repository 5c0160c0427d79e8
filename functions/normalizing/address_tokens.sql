-- An address as words, with a comma as a word of its own. The row's postcode becomes such a comma, and one ends it.
declare
    folded text collate "C" := {{ function('fold_text') }}(address);
    code text collate "C" := lower(postcode collate "C");
begin
    if strpos(folded, code) > 1 and octet_length(code) between 4 and 12
        and (ascii(code) between 49 and 57 or code ~ '[1-9]') then
        folded := replace(replace(replace(folded, ',', ' , ') || ' ', ' ' || code || ' ', ' , '), '  ', ' ');
    end if;
    -- Replacing by a pattern is slow, so a plainer one first tells whether there is anything to replace.
    if folded ~ '[^a-z0-9 ,.]|[a-z][0-9]' then
        if not {{ is_ascii('folded') }} and folded ~ '[а-я\uac00-\ud7a3]' then
            -- A Russian house's letter, building and structure: 42 А, 42к1, 11 строение 3.
            folded := regexp_replace(folded, '(?<=[0-9][а-я]?)[ ,]*(?:корпус|корп|кор|к)[. ]*(?=[0-9])', ', корп ', 'g');
            folded := regexp_replace(folded, '(?<=[0-9][а-я]?)[ ,]*(?:строение|стр|с)[. ]*(?=[0-9])', ', стр ', 'g');
            folded := regexp_replace(folded, '(?<=[0-9])[ /-](?=[а-я](?:,|$| [а-я]{3}))', '', 'g');
            folded := replace(replace(replace(replace(folded, 'пр-кт', 'просп'), 'пр-т', 'просп'), 'пр-д', 'проезд'), 'б-р', 'бул');
            -- Korea's province, city and district stand before the road.
            folded := regexp_replace(folded, '^[\uac00-\ud7a3 ]+[시군구읍면] (?=[^ ]+[로길] )', '');
        end if;
        if strpos(folded, '#') > 0 and folded >= 'a' then
            -- Where no number came before, it is the house's: Av. Juárez #12.
            folded := regexp_replace(folded, '^([^0-9#,]*[a-z][^0-9#,]*)(?<!unit |suite |ste |apt |shop )#', '\1 ');
        end if;
        -- A range or list is one word, and so is a number with its letter: 12-14, 5/A.
        folded := replace(folded, '_', ' ');
        if folded ~ '[-/&+;] *[0-9]' then
            folded := regexp_replace(folded, '(?<=[0-9][a-z]?) *[-/&+;] *(?=[0-9])', '_', 'g');
        end if;
        if folded ~ '[0-9]-|[/''`]' then
            folded := regexp_replace(folded, '(?<=[0-9])[-/](?=[a-z]\M)|\m[dl]''|[''`]|\ms/n\M', '', 'g');
        end if;
        folded := replace(replace(replace(replace(folded, '#', ' unit '), e'\n', ','), ';', ','), ' - ', ',');
        folded := regexp_replace(replace(folded, '(', ','), '[\x01-\x1f!-+./:-@[-^{-\x7f-]', ' ', 'g');
        if folded ~ '[a-z][0-9]' then
            -- British, Canadian and Irish postcodes; then a number that touches its street: Hauptstr5.
            folded := regexp_replace(
                folded, '\m([a-z]{1,2}[0-9][a-z0-9]? ?[0-9][a-z]{2}|[a-z][0-9][a-z] ?[0-9][a-z][0-9]|[a-z][0-9]{2} [a-z][a-z0-9][0-9][a-z0-9])\M',
                ',', 'g'
            );
            folded := regexp_replace(folded, '(?<=[a-z]{3})(?=[0-9])', ' ', 'g');
        end if;
    end if;
    return array_remove(string_to_array(replace(replace(folded, '.', ' '), ',', ' , ') || ' ,', ' '), '');
end
