-- The words of a name key that tell this business from others of its trade.
declare
    word text collate "C";
    core text[] collate "C" := '{}';
begin
    foreach word in array string_to_array(left(key, 200), ' ') loop
        if not {{ seed_lookup(ref('name_words'), 'word', where="kind in ('article', 'particle', 'trade')") }} ? word then
            core := core || word;
        end if;
    end loop;
    return nullif(array_to_string(core, ' '), '');
end
