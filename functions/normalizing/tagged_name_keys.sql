{%- set first_tags = "array['name', 'alt_name', 'official_name', 'short_name', 'int_name', 'name:en']" -%}
{#- Not name:etymology or name:signed, which are no names. An old name may have years: old_name:1990-2005. -#}
{%- set language = '(_[0-9])?(:[a-z]{2,3}([-_][A-Za-z0-9]+)*)?' -%}
declare
    names text[] collate "C";
    written text collate "C";
    key text collate "C";
    present text[] collate "C" := '{}';
    keys text[] collate "C" := '{}';
begin
    if are_former then
        if strpos(tags::text collate "C", '"old_name') = 0 then
            return keys;
        end if;
        present := {{ this }}(tags, false);
        names := array(
            select tag.value from jsonb_each_text(tags) as tag
            where tag.key collate "C" ~ '^old_name{{ language }}(:[-0-9]+)?$'
            order by tag.key collate "C"
        );
    else
        written := {{ function('business_name') }}(tags);
        names := array[written, written || ' ' || (tags ->> 'branch')];
        if (tags - 'name')::text collate "C" like '%name%' then
            names := names || array(
                select tag.value from jsonb_each_text(tags - 'name') as tag
                where tag.key collate "C" ~ '^((alt|int|loc|nat|official|reg|short)_)?name{{ language }}$'
                order by array_position({{ first_tags }}, tag.key), tag.key collate "C"
            );
        end if;
        -- The whole name comes first, even if it is a list.
        keys := array_remove(array[{{ function('name_key') }}(written)], null);
        if strpos(written, ';') = 0 and strpos(written, ' / ') = 0 then
            names := names[2:];
        end if;
    end if;
    foreach written in array string_to_array(replace(array_to_string(names, ';'), ' / ', ';'), ';') loop
        key := {{ function('name_key') }}(written);
        -- Restaurant alone is no name, and neither is the "yes" of a mistaken tag.
        if key <> all(keys || present || array['yes', 'no']) and {{ function('name_core') }}(key) is not null then
            keys := keys || key;
            exit when cardinality(keys) = 20;
        end if;
    end loop;
    return keys;
end
