{%- set number = "'^([0-9]{1,6})[a-z]*(?:-(?:.*-)?([0-9]{1,6})[a-z]*)?$'" -%}
-- 94 lies within 94-100, and 12a at 12. That suggests a pair, but never makes one.
declare
    one integer[];
    other integer[];
begin
    if (first_numbers || second_numbers) collate "C" !~ '[^0-9]' then
        return first_numbers = second_numbers;
    end if;
    one := regexp_match(left(first_numbers, 50) collate "C", {{ number }});
    other := regexp_match(left(second_numbers, 50) collate "C", {{ number }});
    return coalesce(one[1] <= greatest(other[1], other[2]) and other[1] <= greatest(one[1], one[2]), false);
end
