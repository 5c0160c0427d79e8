begin
    if coalesce(first_key, '') = '' or coalesce(second_key, '') = '' then
        return false;
    end if;
    return first_key = second_key
        or {{ function('is_respelling') }}(replace(first_key, ' ', ''), replace(second_key, ' ', ''))
        and (
            -- One letter in a long name can be a whole word: Pizzeria Maria, Pizzeria Mario.
            replace(first_key, ' ', '') = replace(second_key, ' ', '')
            or cardinality(string_to_array(first_key, ' ')) <> cardinality(string_to_array(second_key, ' '))
            or {{ function('name_core') }}(first_key) is null
            or {{ function('name_core') }}(second_key) is null
        )
        or {{ function('name_extends') }}(first_key, second_key)
        or {{ function('name_extends') }}(second_key, first_key);
end
