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
