-- A lower-case host name in ASCII and without www, or null if it is no host name.
declare
    key text collate "C" := rtrim(host, '.');
    labels text[] collate "C";
begin
    if not {{ is_ascii('key') }} then
        labels := string_to_array(replace({{ function('lower_text') }}(normalize(left(key, 253), nfkc)) collate "C", '。', '.'), '.');
        for place in 1..cardinality(labels) loop
            labels[place] := {{ function('punycode') }}(labels[place]);
        end loop;
        key := array_to_string(labels, '.');
    end if;
    if split_part(key, '.', 1) in ('www', 'www1', 'www2', 'www3', 'm', 'mobile') and split_part(key, '.', 3) <> '' then
        key := substr(key, strpos(key, '.') + 1);
    end if;
    return case when length(key) <= 253 and key ~ '^(?:[a-z0-9_-]+\.)+[a-z][a-z0-9-]+$' then key end;
end
