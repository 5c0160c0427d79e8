-- A plural, a written-out umlaut or, in a long word, one slip. Numbers and Han letters are never respelled.
declare
    one text collate "C" := left(first_word, 200);
    other text collate "C" := left(second_word, 200);
    longest integer := greatest(length(one), length(other));
    place integer := 1;
begin
    if one = other then
        return true;
    elsif longest < 4 or left(one, 1) <> left(other, 1) or abs(length(one) - length(other)) > 2
        or one || other ~ '[0-9\u3400-\u9fff]' then
        return false;
    elsif one || 's' = other or other || 's' = one
        or replace(replace(replace(one, 'ae', 'a'), 'oe', 'o'), 'ue', 'u')
        = replace(replace(replace(other, 'ae', 'a'), 'oe', 'o'), 'ue', 'u') then
        return true;
    elsif longest < 6 then
        return false;
    end if;
    while substr(one, place, 1) = substr(other, place, 1) loop
        place := place + 1;
    end loop;
    return substr(one, place + 1) in (substr(other, place), substr(other, place + 1))
        or substr(one, place) = substr(other, place + 1)
        or substr(one, place, 2) = reverse(substr(other, place, 2)) and substr(one, place + 2) = substr(other, place + 2);
end
