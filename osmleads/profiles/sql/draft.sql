-- One row for each tag that the snapshot's OSM leads stand for: its taxonomy, or why it is left out.
-- A search is what the old scraper was asked for: all leads with one query_name.
with tag_keys as (
    select
        array_agg(btrim(key) order by position, key) as business,
        -- The old scraper searched these two as well, though neither makes a business.
        array_agg(btrim(key) order by position, key) || array['sport', 'cuisine'] as searched
    from business_keys
),

-- The one pass over the leads. All that follows works on their distinct kinds.
counted as (
    select
        array[query_name, query_display_name, selector_id, industry_slug] as written_taxonomy,
        lower(btrim(category) collate "C") as category,
        array(select tags ->> key from unnest((select searched from tag_keys)) as key) as tag_values,
        count(*) as leads,
        count(*) filter (where btrim(concat(name, tags ->> 'brand')) <> '') as named_leads
    from (
        select *, safe_jsonb(nullif(raw_tags_json, '')) as tags
        from raw.lead
        where source = 'OSM' and __nc_deleted is not true
        offset 0  -- noqa: AM09
    ) as osm_leads
    group by 1, 2, 3
),

kinds as materialized (
    select
        row_number() over () as kind,
        counted.*,
        cleaned.taxonomy,
        lower(cleaned.taxonomy[1]) as search
    from counted
    cross join lateral (
        select array(
            -- A seed reads the word null as an empty cell.
            select case when length(cell) <= 200 and lower(cell) <> 'null' then cell else '' end
            from unnest(written_taxonomy) as written
            cross join regexp_replace(written, '^\s+|\s+$', '', 'g') as cell
        ) as taxonomy
    ) as cleaned
),

borne_tags as (
    select distinct kind, search, category, taxonomy, leads, named_leads, tags.tag_key, members.tag_value
    from kinds
    cross join unnest((select searched from tag_keys), tag_values) as tags (tag_key, listed)
    cross join lateral (
        select lower(btrim(member) collate "C") from string_to_table(tags.listed, ';') as member
    ) as members (tag_value)
    where members.tag_value <> ''
),

-- "Hotels" asks for tourism=hotel and "pizza" for cuisine=pizza; "shops" asks for every shop.
searched_tags as materialized (
    select
        search,
        tag_key,
        tag_value,
        sum(leads) as leads,
        search in (tag_key, tag_key || 's') or exists (
            select from regexp_split_to_table(tag_value, '[_ -]+') as word
            where regexp_split_to_array(search, '[^a-z0-9]+')
                && array[word, word || 's', word || 'es', regexp_replace(word, 'y$', 'ies')]
                and word not in ('', 'and')
        ) as is_asked_for
    from borne_tags
    group by search, tag_key, tag_value
),

-- A hotel with a restaurant has the category restaurant. Found by the search for hotels, it stands for the hotel.
by_tags as materialized (
    select distinct on (kind)
        kind, search, category, taxonomy, borne_tags.leads, named_leads, tag_key, tag_value
    from borne_tags
    inner join searched_tags using (search, tag_key, tag_value)
    cross join tag_keys
    order by
        kind asc, is_asked_for desc, tag_key <> all(tag_keys.business) asc, tag_value = 'yes' asc,
        searched_tags.leads desc, array_position(tag_keys.searched, tag_key) asc, tag_value asc
),

-- A category names no key. Without tags, a lead stands for what most like it do.
like_in_search as (
    select distinct on (search, category) search, category, tag_key, tag_value  -- noqa: AM01
    from by_tags
    group by search, category, tag_key, tag_value
    order by search asc, category asc, sum(leads) desc, tag_key asc, tag_value asc
),

like_anywhere as (
    select distinct on (tag_value) tag_value, tag_key  -- noqa: AM01
    from searched_tags
    group by tag_value, tag_key
    order by tag_value asc, sum(leads) desc, tag_key asc
),

stood_for as materialized (
    select search, taxonomy, leads, named_leads, tag_key, tag_value from by_tags
    union all
    select
        kinds.search,
        kinds.taxonomy,
        kinds.leads,
        kinds.named_leads,
        coalesce(like_in_search.tag_key, like_anywhere.tag_key, ''),
        coalesce(like_in_search.tag_value, kinds.category, '')
    from kinds
    left join like_in_search using (search, category)
    left join like_anywhere on kinds.category = like_anywhere.tag_value
    where not exists (select from by_tags where by_tags.kind = kinds.kind)
),

weighed as (
    select
        search,
        tag_key,
        tag_value,
        sum(leads) as leads,
        sum(named_leads) as named_leads,
        max(sum(named_leads)) over (partition by search) as commonest
    from stood_for
    group by search, tag_key, tag_value
),

judged as (
    select
        weighed.*,
        case
            when tag_key = '' then 'no_tag'
            when
                tag_value !~ '^[a-z0-9][a-z0-9_:.-]{0,49}$' or tag_value = 'null'
                or tag_value = 'yes' and is_asked_for is not true
                or business_category(jsonb_build_object(tag_keys.business[1], tag_value)) is null
                then 'no_business'
            when named_leads * 4 < weighed.leads then 'nameless'
            when is_asked_for and named_leads * 1000 >= commonest then null
            when named_leads < 3 or named_leads * 100 < commonest then 'rare'
        end as left_out
    from weighed
    cross join tag_keys
    left join searched_tags using (search, tag_key, tag_value)
),

main_searches as (
    select distinct on (tag_key, tag_value)
        search, tag_key, tag_value, left_out, sum(leads) over (partition by tag_key, tag_value) as leads
    from judged
    order by
        tag_key asc, tag_value asc, left_out is not null asc, search = '' asc, judged.leads desc,
        search collate "C" asc
),

main_taxonomies as (
    select distinct on (search, tag_key, tag_value) search, tag_key, tag_value, taxonomy  -- noqa: AM01
    from stood_for
    group by search, tag_key, tag_value, taxonomy
    order by
        search asc, tag_key asc, tag_value asc, '' = any(taxonomy) asc, sum(leads) desc, taxonomy collate "C" asc
)

select tag_key, tag_value, leads::bigint, left_out, taxonomy
from main_searches
inner join main_taxonomies using (search, tag_key, tag_value)
order by leads desc, tag_key collate "C", tag_value collate "C"
