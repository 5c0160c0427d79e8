declare
    address text collate "C";
    domain text collate "C";
    keys text[] collate "C" := '{}';
begin
    if coalesce(strpos(email collate "C", '@'), 0) = 0 then
        return keys;
    end if;
    foreach address in array regexp_split_to_array(
        {{ function('lower_text') }}(left(email, 2000)) collate "C", '[\s,;:|/?<>()"[\]\u00a0\u200b-\u200f\ufeff]+'
    ) loop
        address := btrim(address, '.''');
        domain := {{ function('host_key') }}(split_part(address, '@', 2));
        if domain is not null and address ~ '^[^@]{1,64}@[^@]+$' then
            keys := keys || (split_part(address, '@', 1) || '@' || domain);
        end if;
    end loop;
    if cardinality(keys) > 1 then
        keys := {{ sorted_set('keys') }};
    end if;
    return keys;
end
