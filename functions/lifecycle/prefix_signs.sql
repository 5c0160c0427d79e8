declare
    signs jsonb := '{}';
    former jsonb := {{ function('former_trades') }}(tags);
    tag_key text collate "C";
    tag_value text collate "C";
begin
    foreach tag_key in array array[{{ business_key_literals() | join(', ') }}] loop
        if trade is null and btrim(tags ->> tag_key) = any({{ vacant_values() }}) then
            {{ add_sign("'closed'", "'disused trade'", "tag_key || '=' || (tags ->> tag_key)") }}
        end if;
        tag_value := coalesce(tags ->> ('construction:' || tag_key), tags ->> ('proposed:' || tag_key), tags ->> ('planned:' || tag_key));
        if tag_value = coalesce(trade, tag_value) then
            {{ add_sign("'under_construction'", 'null', "'a planned ' || tag_value") }}
            if trade is not null or jsonb_path_query_array(former, '$.*') ? tag_value then
                {{ add_sign("'returns'", 'null', "'a planned ' || tag_value") }}
            end if;
        end if;
    end loop;
    if coalesce(
        tags ->> 'construction' = trade, {{ function('category_group') }}(tags ->> 'construction') is not null
    ) then
        {{ add_sign("'under_construction'", 'null', "'construction=' || (tags ->> 'construction')") }}
    end if;
    if former is null then
        return signs;
    end if;

    for tag_key, tag_value in select * from jsonb_each_text(former) loop
        -- A park outlives its fountain.
        if trade is null and (
            {{ function('business_category') }}(tags) is null or tag_key not like '%:%'
            or {{ function('business_trade') }}(jsonb_build_object(split_part(tag_key, ':', 2), tag_value)) is not null
        ) then
            {{ add_sign("'closed'", "'disused trade'", "tag_key || '=' || tag_value") }}
        -- Beside a live business it tells of an earlier tenant, unless it repeats the live tag and names no other.
        elsif tag_value = trade and tag_key !~ '^(was|former|old):' and (coalesce(
            tags ->> (split_part(tag_key, ':', 1) || ':name'), tags ->> 'old_name'
        ) <> tags ->> 'name') is not true then
            {{ add_sign("'closed'", "'both live and disused'", "tag_key || '=' || tag_value") }}
        end if;
    end loop;
    return signs;
end
