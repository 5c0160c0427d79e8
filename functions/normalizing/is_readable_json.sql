begin
    -- Very deep nesting exhausts the parser's stack, which pg_input_is_valid does not catch.
    if octet_length(value) > 4000
        and octet_length(value) - octet_length(replace(replace(value collate "C", '[', ''), '{', '')) > 4000 then
        return false;
    end if;
    return coalesce(pg_input_is_valid(value, 'jsonb'), false);
end
