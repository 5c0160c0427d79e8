declare
    key text collate "C" := lower(place collate "C");
begin
    if octet_length(key) > 100 or key ~ '[^a-z]' then
        key := {{ function('fold_text') }}(place);
        if octet_length(key) > 100 or key ~ '[^a-z]' then
            key := ' ' || left(array_to_string({{ function('words_of') }}(key), ' '), 100);
            key := replace(replace(replace(replace(key, ' saint ', ' st '), ' sainte ', ' ste '), ' sankt ', ' st '), ' ', '');
        end if;
    end if;
    return case when not {{ is_placeholder('key') }} then key end;
end
