declare
    link text collate "C" := split_part(split_part(btrim(lower(left(website, 500) collate "C")), ';', 1), ' ', 1);
    word text collate "C";
    words text[] collate "C" := '{}';
begin
    -- The last link within it, since a redirect wraps the real one.
    link := split_part(split_part(split_part(split_part(link, '://', -1), '?', 1), '#', 1), '&', 1);
    if strpos(rtrim(link, '/'), '/') = 0 then
        return words;
    end if;
    foreach word in array string_to_array(translate(substr(link, strpos(link, '/') + 1), '-_.+,', '/////'), '/') loop
        if (length(word) > 2 or word ~ '[0-9]') and not {{ seed_lookup('general_pages', 'word') }} ? word then
            words := words || word;
        end if;
    end loop;
    return words;
end
