-- The whole name, each distinctive word, and both ends, which survive a slip or a missing space.
declare
    letters text collate "C" := replace(coalesce(core, key), ' ', '');
    word text collate "C";
    tokens text[] collate "C" := array['=' || replace(key, ' ', ''), '<' || left(letters, 4), '>' || right(letters, 5)];
begin
    if key is null then
        return '{}';
    end if;
    foreach word in array (string_to_array(coalesce(core, key), ' '))[:8] loop
        if octet_length(word) > 1 and word <> all(tokens) then
            tokens := tokens || word;
        end if;
    end loop;
    return tokens;
end
