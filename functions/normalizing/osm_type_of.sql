begin
    if value in ('node', 'way', 'relation') then
        return value;
    end if;
    return case btrim({{ function('fold_text') }}(value), e' \t\r\n''"')
        when 'node' then 'node'
        when 'n' then 'node'
        when 'way' then 'way'
        when 'w' then 'way'
        when 'relation' then 'relation'
        when 'rel' then 'relation'
        when 'r' then 'relation'
    end;
end
