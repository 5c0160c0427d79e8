declare
    one text[] collate "C" := string_to_array(first_key, '|', '');
    other text[] collate "C" := string_to_array(second_key, '|', '');
    first_street bit(512);
    second_street bit(512);
begin
    if one[1] <> other[1] then
        first_street := {{ function('trigram_signature') }}(one[1]);
        second_street := {{ function('trigram_signature') }}(other[1]);
        -- Two branches seldom share a house number, so under an equal one the street may be written more freely.
        if {{ trigram_containment('first_street', 'second_street') }} < (case when one[2] = other[2] then 0.6 else 0.8 end)
            or substring(one[1] from '[0-9]+') <> substring(other[1] from '[0-9]+') then
            return 'other_street';
        end if;
    end if;
    -- 12 may be short for 12a or 12-14, but 12a is not 12b.
    if one[2] <> other[2] and (
        one[2] ~ '[^0-9]' and other[2] ~ '[^0-9]' or not {{ function('house_numbers_overlap') }}(one[2], other[2])
    ) then
        return 'other_house_number';
    end if;
    return case when one[3] <> other[3] then 'other_unit' end;
end
