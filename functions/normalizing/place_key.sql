declare
    key text collate "C" := left(array_to_string({{ function('words_of') }}({{ function('fold_text') }}(place)), ' '), 100);
begin
    key := replace(replace(replace(replace(' ' || key, ' saint ', ' st '), ' sainte ', ' ste '), ' sankt ', ' st '), ' ', '');
    return case when not {{ is_placeholder('key') }} then key end;
end
