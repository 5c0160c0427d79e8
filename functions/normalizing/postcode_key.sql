declare
    key text collate "C" := postcode;
begin
    if octet_length(key) between 2 and 40 and ltrim(key, '0123456789') = '' then
        return case when ltrim(key, '0') <> '' then key end;
    end if;
    key := upper(replace(left(key, 40), ' ', ''));
    if key ~ '[^A-Z0-9]' then
        key := replace({{ function('fold_text') }}(key), ' ', '');
        -- A spreadsheet's 98000.0, the four digits after a ZIP code, a country's letters in MC-98000.
        key := regexp_replace(key, '\.0$|(?<=^[0-9]{5})-[0-9]{4}$|^[a-z]{1,2}-(?=[0-9]{4})', '', 'g');
        key := upper(regexp_replace(key, '[^a-z0-9]', '', 'g'));
    end if;
    return case when key ~ '[1-9]' and octet_length(key) > 1 then key end;
end
