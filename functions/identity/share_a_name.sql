-- Each side's first name meets all of the other's. Later names must be equal, which keeps the work linear.
declare
    key text collate "C";
begin
    if first_keys && second_keys then
        return true;
    end if;
    foreach key in array coalesce(second_keys, '{}') loop
        if {{ function('names_compatible') }}(first_keys[1], key) then
            return true;
        end if;
    end loop;
    foreach key in array coalesce(first_keys[2:], '{}') loop
        if {{ function('names_compatible') }}(key, second_keys[1]) then
            return true;
        end if;
    end loop;
    return false;
end
