-- The whole name, each distinctive word, and both ends, which survive a slip or a missing space.
declare
    letters text collate "C" := replace(coalesce(core, key), ' ', '');
    word text collate "C";
    run integer;
    tokens text[] collate "C" := array['=' || replace(key, ' ', ''), '<' || left(letters, 4), '>' || right(letters, 5)];
begin
    if key is null then
        return '{}';
    end if;
    foreach word in array (string_to_array(coalesce(core, key), ' '))[:8] loop
        if octet_length(word) > 1 and word <> all(tokens) then
            tokens := tokens || word;
        end if;
        -- Where no spaces part the words, any few letters in a row may be one.
        if not {{ is_ascii('word') }} and word ~ {{ unspaced_letter() }} then
            run := case when word < 'ぁ' then 4 else 2 end;
            for place in 1..least(length(word) - run + 1, 12) loop
                if substr(word, place, run) <> all(tokens) then
                    tokens := tokens || substr(word, place, run);
                end if;
            end loop;
        end if;
    end loop;
    return tokens;
end
