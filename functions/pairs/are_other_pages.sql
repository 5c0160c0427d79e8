declare
    one text[] collate "C" := {{ function('page_words') }}(first_website);
    other text[] collate "C" := case when one <> '{}' then {{ function('page_words') }}(second_website) else one end;
begin
    return not (one <@ other or one @> other);
end
