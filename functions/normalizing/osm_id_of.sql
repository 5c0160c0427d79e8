-- 1.23457E+11 has lost digits, and is no id.
declare
    digits text collate "C" := value;
begin
    if octet_length(digits) not between 1 and 18 or digits ~ '[^0-9]' then
        digits := btrim({{ function('fold_text') }}(value), e' \t\r\n''"=');
        if length(value) > 100 or digits !~ '^([0-9]{1,18}|[0-9]{1,3}([ ,][0-9]{3}){1,5})(\.0{1,2})?$' then
            return null;
        end if;
        digits := translate(split_part(digits, '.', 1), ' ,', '');
    end if;
    return nullif(digits::bigint, 0);
end
