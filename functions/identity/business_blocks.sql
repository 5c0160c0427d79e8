declare
    blocks bigint[] := '{}';
    part text collate "C";
    words text[] collate "C" := '{}';
    reach float8 := reach_m / 111000;
    reach_lon float8 := reach / greatest(cos(radians(lat)), 0.05);
begin
    foreach part in array coalesce(array_remove(contacts, null), '{}') loop
        blocks := blocks || (hashtextextended(part, 0) & -2);
    end loop;
    if lat is null or lon is null then
        return blocks;
    end if;
    foreach part in array coalesce(string_to_array(array_to_string(names, ' '), ' '), '{}') loop
        continue when left(part, 3) = any(words);
        words := words || left(part, 3);
        for grid_row in floor((lat - reach) / 0.003)..floor((lat + reach) / 0.003) loop
            for grid_column in floor((lon - reach_lon) / 0.004)..floor((lon + reach_lon) / 0.004) loop
                blocks := blocks || (
                    hashtextextended(left(part, 3), grid_row::bigint * 1000000 + (90000 + grid_column) % 90000) | 1
                );
            end loop;
        end loop;
    end loop;
    return blocks;
end
