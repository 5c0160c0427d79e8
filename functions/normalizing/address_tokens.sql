-- An address as words, with a comma as a word of its own. The row's postcode becomes such a comma, and one ends it.
declare
    folded text collate "C" := lower(address collate "C");
    code text collate "C" := lower(postcode collate "C");
    is_plain boolean := octet_length(folded) <= 500 and folded !~ '[^a-z0-9 ,]';
begin
    if not is_plain then
        folded := {{ function('fold_text') }}(address);
    end if;
    if strpos(folded, code) > 1 and octet_length(code) between 4 and 12 and code ~ '[1-9]' then
        folded := replace(replace(replace(folded, ',', ' , ') || ' ', ' ' || code || ' ', ' , '), '  ', ' ');
    end if;
    if not is_plain and folded ~ '[^a-z0-9 ,]' then
        -- A range or list is one word, and so is a number with its letter: 12-14, 5/A.
        folded := regexp_replace(replace(folded, '_', ' '), '(?<=[0-9][a-z]?) *[-/&+;] *(?=[0-9])', '_', 'g');
        folded := regexp_replace(folded, '(?<=[0-9])[-/](?=[a-z]\M)|\m[dl]''|[''`]|\ms/n\M', '', 'g');
        folded := replace(replace(replace(replace(folded, '#', ' unit '), e'\n', ','), ';', ','), ' - ', ',');
        folded := regexp_replace(replace(folded, '(', ','), '[\x01-\x1f!-+./:-@[-^{-\x7f-]', ' ', 'g');
    end if;
    if folded ~ '[a-z][0-9]' then
        -- British, Canadian and Irish postcodes; then a number that touches its street: Hauptstr5.
        folded := regexp_replace(
            folded, '\m([a-z]{1,2}[0-9][a-z0-9]? ?[0-9][a-z]{2}|[a-z][0-9][a-z] ?[0-9][a-z][0-9]|[a-z][0-9]{2} [a-z][a-z0-9][0-9][a-z0-9])\M',
            ',', 'g'
        );
        folded := regexp_replace(folded, '(?<=[a-z]{3})(?=[0-9])', ' ', 'g');
    end if;
    return array_remove(string_to_array(replace(folded, ',', ' , ') || ' ,', ' '), '');
end
