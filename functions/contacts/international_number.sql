{%- set layouts = seed_lookup(
    'number_layouts', 'calling_code', 'layouts', 'position = 1',
    'cross join lateral (select jsonb_agg(array[pattern, layout] order by position) as layouts from '
    ~ seed_relation('number_layouts') ~ ' as own where own.calling_code = seed.calling_code) as of_code'
) -%}
declare
    national text collate "C";
    layouts jsonb;
begin
    for digits in 1..3 loop
        layouts := {{ layouts }} -> substr(number, 2, digits);
        national := substr(number, digits + 2);
        for place in 0..coalesce(jsonb_array_length(layouts), 0) - 1 loop
            if national ~ (layouts -> place ->> 0) then
                return left(number, digits + 1) || ' '
                    || regexp_replace(national, layouts -> place ->> 0, layouts -> place ->> 1);
            end if;
        end loop;
    end loop;
    return number;
end
