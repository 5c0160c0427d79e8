-- The words of folded text. An apostrophe joins: McCarthy's is one word.
declare
    spaced text collate "C" := folded;
begin
    if spaced ~ {{ punctuation() }} then
        spaced := regexp_replace(replace(replace(spaced, '''', ''), '`', ''), {{ punctuation() }}, ' ', 'g');
    end if;
    return array_remove(string_to_array(spaced, ' '), '');
end
