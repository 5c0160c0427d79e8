{%- set layouts = seed_lookup('number_layouts', "calling_code || ' ' || position", 'array[pattern, layout]') -%}
declare
    national text collate "C";
    layout jsonb;
    place integer;
begin
    for digits in 1..3 loop
        national := substr(number, digits + 2);
        place := 1;
        loop
            layout := {{ layouts }} -> (substr(number, 2, digits) || ' ' || place);
            exit when layout is null;
            if national ~ (layout ->> 0) then
                return left(number, digits + 1) || ' ' || regexp_replace(national, layout ->> 0, layout ->> 1);
            end if;
            place := place + 1;
        end loop;
    end loop;
    return number;
end
