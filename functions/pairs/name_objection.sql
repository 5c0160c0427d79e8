{%- set kinds = seed_lookup('parting_words', 'word', 'kind') -%}
declare
    one text[] collate "C" := string_to_array(first_key, ' ');
    other text[] collate "C" := string_to_array(second_key, ' ');
    word text collate "C";
    objection text;
begin
    if replace(first_key, ' ', '') = replace(second_key, ' ', '') then
        return null;
    end if;
    foreach word in array one || other loop
        continue when word = any(one) and word = any(other);
        -- A long number beside a name without any is the branch's own: The UPS Store 6285.
        if {{ kinds }} ->> word = 'numeral'
            or ltrim(word, '0123456789') = '' and (length(word) < 3 or first_key ~ '[0-9]' and second_key ~ '[0-9]') then
            return 'other_numeral';
        elsif {{ kinds }} ? word then
            objection := 'other_department';
        end if;
    end loop;
    return objection;
end
