declare
    word text collate "C";
    other_name text collate "C";
    other_letters text collate "C";
    rarity float8;
    is_shared boolean;
    shared_rarity float8 := 0;
    shared_sum float8 := 0;
    whole_sum float8 := 0;
    own_rarities float8[] := '{0, 0}';
begin
    for side in 1..2 loop
        other_name := case side when 1 then object_name else lead_name end;
        other_letters := replace(other_name, ' ', '');
        foreach word in array coalesce(
            string_to_array(rtrim(case side when 1 then lead_core else object_core end), ' '), '{}'
        ) loop
            rarity := case
                -- Mad Mex Oakland, in Oakland: the word tells where it is, and not what.
                when length(word) >= 4 and strpos(places, word) > 0 then 0.125
                else least((rarities -> word)::float8, (rarities -> (word || ' ' || area))::float8, 1)
            end;
            whole_sum := whole_sum + rarity;
            -- A word's first five letters stand for it, wherever the other name puts its spaces.
            is_shared := are_same or case
                when length(word) < 4 then strpos(' ' || other_name || ' ', ' ' || word || ' ') > 0
                else strpos(other_letters, left(word, 5)) > 0
            end;
            if is_shared then
                shared_rarity := greatest(shared_rarity, rarity);
                shared_sum := shared_sum + rarity;
            elsif not is_shared then
                own_rarities[side] := greatest(own_rarities[side], rarity);
            end if;
        end loop;
    end loop;
    return array[
        shared_rarity, coalesce(shared_sum / nullif(whole_sum, 0), 0), least(own_rarities[1], own_rarities[2])
    ];
end
