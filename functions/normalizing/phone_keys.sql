declare
    keys text[] collate "C" := {{ function('phone_numbers') }}(phone, country);
begin
    if cardinality(keys) < 2 and starts_with(keys[1], '+549') is not true then
        return keys;
    end if;
    -- Argentina puts a 9 before a mobile number, which people often leave out.
    keys := string_to_array(replace(array_to_string(keys, ' '), '+549', '+54'), ' ');
    return ({{ sorted_set('keys') }})[:5];
end
