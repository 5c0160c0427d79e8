{%- set listed_keys = listed_in('keys', 'tag_key') -%}
{%- set keys = query_seed('lifecycle_tags', 'distinct quote_literal(tag_key)', listed_keys ~ ' order by 1') -%}
{%- set remark_keys = query_seed(
    'lifecycle_tags', 'quote_literal(tag_key)', listed_keys ~ " where says = 'remark' order by 1"
) -%}
{%- set meanings = seed_lookup(
    'lifecycle_tags', "tag_key || '=' || tag_value", 'says', joined=listed_keys ~ listed_in('tag_values', 'tag_value')
) -%}
{%- set all_hours = '^((?:24/7|mo-su|jan-dec|00:00-24:00)(?:,ph)?[ ;]+)*(?:closed|off) *("[^"]*")?[ ;]*$' -%}
declare
    trade text := {{ function('business_trade') }}(tags);
    former jsonb := {{ function('former_trades') }}(tags);
    note text := {{ function('name_note') }}(tags);
    signs jsonb := '{}';
    tag_key text collate "C";
    tag_value text collate "C";
    says text collate "C";
    hours text[];
    checked text collate "C";
    began text collate "C";
begin
    if former is not null or tags ? 'end_date' then
        select
            max(value collate "C") filter (where key ~ '^(check_date|survey:date|last_?check)'),
            max(value collate "C") filter (where key in ('start_date', 'opening_date', 'reopening_date'))
        into checked, began
        from jsonb_each_text(tags) where value collate "C" ~ '^[0-9]{4}(-|$)';
    end if;

    if trade is null then
        foreach tag_key in array array[{{ business_key_literals() | join(', ') }}] loop
            if btrim(tags ->> tag_key) = any({{ vacant_values() }}) then
                {{ add_sign("'closed'", "'disused trade'", "tag_key || '=' || (tags ->> tag_key)") }}
            elsif tags ?| array['construction:' || tag_key, 'proposed:' || tag_key, 'planned:' || tag_key] then
                {{ add_sign("'under_construction'", 'null', "'a planned ' || tag_key") }}
            end if;
        end loop;
    end if;

    if former is not null then
        for tag_key, tag_value in select * from jsonb_each_text(former) loop
            -- A park outlives its fountain.
            if trade is null and ({{ function('business_category') }}(tags) is null or tag_key not like '%:%' or {{
                function('business_trade') }}(jsonb_build_object(split_part(tag_key, ':', 2), tag_value)) is not null
            ) then
                {{ add_sign("'closed'", "'disused trade'", "tag_key || '=' || tag_value") }}
            -- Beside a live business it tells of an earlier tenant, unless it repeats the live tag.
            elsif tag_value = trade and tag_key ~ '^(disused|abandoned|closed)'
                and not tags ?| array['disused:name', 'abandoned:name', 'old_name']
            then
                {{ add_sign("'closed'", "'both live and disused'", "tag_key || '=' || tag_value") }}
                if checked is not null or began >= '2005' then
                    {{ add_sign("'trading'", 'null', "coalesce('checked in ' || checked, 'opened in ' || began)") }}
                end if;
            end if;
        end loop;
    end if;

    foreach tag_key in array array[{{ keys | join(', ') }}]::text[] loop
        continue when not tags ? tag_key;
        tag_value := lower(btrim(tags ->> tag_key) collate "C");
        says := coalesce(
            {{ meanings }} ->> (tag_key || '=' || tag_value),
            case when tag_value <> 'no' then {{ meanings }} ->> (tag_key || '=*') end
        );
        if says = 'in_words' then
            says := {{ function('closure_said') }}(left(tag_value, 500));
        end if;
        {{ add_sign('says', "'status tag'", "tag_key || '=' || (tags ->> tag_key)") }}
    end loop;

    if note is not null then
        -- A business may really bear such a name.
        says := case when note = btrim(tags ->> 'name') then 'unclear' else {{ function('closure_said') }}(note) end;
        {{ add_sign('says', "'name'", "'name=' || (tags ->> 'name')") }}
    end if;

    tag_value := lower(btrim(tags ->> 'opening_hours') collate "C");
    if tag_value !~ '^[^"]*[0-9]:[0-9]' or tag_value like '%00:00-24:00%' then
        hours := regexp_match(tag_value, '{{ all_hours }}');
        says := {{ function('closure_said') }}(
            case when hours is null then left(tag_value, 500) else concat('closed ', left(hours[2], 500)) end
        );
        says := case
            when hours is null and (says = 'unclear' or tag_value ~ ';') then null
            when says in ('closed', 'unclear') and signs ? 'seasonal' then 'inactive'
            -- "Mo-Su off" is also what an editor writes for hours that were left empty.
            when says = 'closed' and hours[1] is not null then 'unclear'
            else says
        end;
        {{ add_sign(
            'says', "case says when 'ended' then 'status tag' else 'opening hours' end",
            "'opening_hours=' || (tags ->> 'opening_hours')"
        ) }}
    end if;

    if tags ? 'construction' and coalesce(
        tags ->> 'construction' = trade, {{ function('category_group') }}(tags ->> 'construction') is not null
    ) then
        {{ add_sign("'under_construction'", 'null', "'construction=' || (tags ->> 'construction')") }}
    end if;

    if signs ? 'closed' then
        foreach tag_key in array array[{{ remark_keys | join(', ') }}]::text[] loop
            if {{ function('closure_said') }}('closed ' || left(tags ->> tag_key, 500)) = 'inactive' then
                {{ add_sign("'trading'", 'null', "tag_key || '=' || (tags ->> tag_key)") }}
            end if;
        end loop;
    end if;

    if not tags ?| {{ date_tags() }} then
        return signs;
    end if;
    {%- for key in ['start_date', 'opening_date', 'reopening_date'] %}
    if {{ tagged_date_is(key, '>', 'data_time') }} then
        {{ add_sign("'not_yet_open'", 'null', "'" ~ key ~ "=' || (tags ->> '" ~ key ~ "')") }}
    {%- if key != 'start_date' %}
    -- The day has come, and nobody has taken the closure off.
    elsif tags ? '{{ key }}' then
        {{ add_sign("'trading'", 'null', "'" ~ key ~ "=' || (tags ->> '" ~ key ~ "')") }}
    {%- endif %}
    end if;
    {%- endfor %}
    tag_value := tags ->> 'end_date';
    -- Before OpenStreetMap's time, or before this business began, it was the end of the building's earlier use.
    if {{ tagged_date_is('end_date', '<', 'data_time') }} and tag_value >= '2005' and (tag_value < began) is not true then
        if trade is null or (checked > tag_value) is not true then
            {{ add_sign("'ended'", "'end date'", "'end_date=' || tag_value") }}
        -- A check soon after may have been of the closure. One that is years later saw the business trade.
        elsif left(checked, 4)::integer <= left(tag_value, 4)::integer + 1 then
            {{ add_sign("'unclear'", "'end date'", "'end_date=' || tag_value") }}
            {{ add_sign("'trading'", 'null', "'checked in ' || checked") }}
        end if;
    end if;
    return signs;
end
