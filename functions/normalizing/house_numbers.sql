-- An unbroken list is its range: 4-6-8 is 4-8. Any other list keeps all its numbers, in order.
declare
    members text[] collate "C" := string_to_array(numbers, '-');
begin
    if numbers collate "C" !~ '^[0-9]{1,6}(-[0-9]{1,6}){2,}$' then
        return numbers;
    end if;
    for place in 2..cardinality(members) loop
        if members[place]::integer - members[place - 1]::integer not in (1, 2) then
            return numbers;
        end if;
    end loop;
    return members[1] || '-' || members[cardinality(members)];
end
