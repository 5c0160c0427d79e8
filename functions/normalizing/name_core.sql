-- The words of a name key that tell this business from others of its trade.
declare
    word text collate "C";
    words text[] collate "C" := string_to_array(left(key, 200), ' ');
    core text[] collate "C" := '{}';
begin
    if length(words[2]) > 1 and {{ name_word_lookup(['opening_particle']) }} ? words[1] then
        words := words[2:];
    end if;
    foreach word in array words loop
        if not {{ name_word_lookup(['article', 'particle', 'trade']) }} ? word then
            core := core || word;
        end if;
    end loop;
    return nullif(array_to_string(core, ' '), '');
end
