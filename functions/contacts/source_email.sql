declare
    address text collate "C";
begin
    if coalesce(strpos(email collate "C", '@'), 0) = 0 then
        return '';
    end if;
    foreach address in array regexp_split_to_array(
        {{ unicode_lower(visible('left(email, 2000)')) }},
        '[\s,;:|/?<>()"[\]\u00a0\u3000]+'
    ) loop
        address := btrim(address, '.''');
        if {{ function('email_keys') }}(address) <> '{}' and strpos(address, '..') = 0 then
            return address;
        end if;
    end loop;
    return '';
end
