begin
    if {{ function('is_readable_json') }}(value) then
        return value::jsonb;
    end if;
    return null;
end
