-- A lower-case host name in ASCII and without www or its like, or null if it is no host name.
declare
    key text collate "C" := rtrim(host, '.');
    rest text collate "C";
    labels text[] collate "C";
begin
    if not {{ is_ascii('key') }} then
        labels := string_to_array(replace({{ function('lower_text') }}(normalize(left(key, 253), nfkc)) collate "C", '。', '.'), '.');
        for place in 1..cardinality(labels) loop
            labels[place] := {{ function('punycode') }}(labels[place]);
        end loop;
        key := array_to_string(labels, '.');
    end if;
    while split_part(key, '.', 3) <> '' and length(key) <= 253
        and {{ seed_lookup('host_prefixes', 'prefix') }} ? split_part(key, '.', 1) loop
        rest := substr(key, strpos(key, '.') + 1);
        -- shop.co.uk and menu.wordpress.com are someone's own.
        exit when not starts_with(key, 'www.') and (
            {{ function('is_public_suffix') }}(rest) or ({{ function('shared_host_of') }}(rest))[2] = 'subdomains'
            and ({{ function('shared_host_of') }}(rest))[1] = rest
        );
        key := rest;
    end loop;
    return case when length(key) <= 253 and key ~ '^(?:[a-z0-9_-]+\.)+[a-z][a-z0-9-]+$' then key end;
end
