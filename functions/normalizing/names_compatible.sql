{%- set trades = name_word_lookup(['trade']) -%}
declare
    one text[] collate "C" := string_to_array(left(first_key, 200), ' ');
    other text[] collate "C" := string_to_array(left(second_key, 200), ' ');
    is_respelled boolean := true;
begin
    if coalesce(btrim(first_key), '') = '' or coalesce(btrim(second_key), '') = '' then
        return false;
    elsif replace(first_key, ' ', '') = replace(second_key, ' ', '') then
        return true;
    elsif cardinality(one) <> cardinality(other) then
        is_respelled := {{ function('is_respelling') }}(array_to_string(one, ''), array_to_string(other, ''));
    else
        -- Word by word, since one letter can be all the difference: Pizzeria Mario, Hostel Central.
        for place in 1..cardinality(one) loop
            is_respelled := one[place] = other[place]
                or {{ function('is_respelling') }}(one[place], other[place])
                and not {{ trades }} ?& array[one[place], other[place]];
            exit when not is_respelled;
        end loop;
    end if;
    if is_respelled
        or {{ function('name_extends') }}(first_key, second_key)
        or {{ function('name_extends') }}(second_key, first_key) then
        return true;
    end if;
    -- Only across scripts, since two Chinese names may sound alike.
    return {{ is_ascii('first_key') }} <> {{ is_ascii('second_key') }} and coalesce(
        {{ this }}({{ function('latin_key') }}(first_key), {{ function('latin_key') }}(second_key)), false
    );
end
