-- What each user has written to the lead table. The row without a user holds the leads that name no creator.
with leads as (
    select
        coalesce(created_by, '') as created_by,
        coalesce(updated_by, '') as updated_by,
        source = 'OSM' as is_osm,
        source = 'OSM' and raw_tags_json::text <> '' as has_tags,
        {{ is_marked }} as is_marked,
        nc_row_meta,
        created_at,
        updated_at
    from {{ leads }}
),

pairs as (
    select
        created_by,
        updated_by,
        count(*) as leads,
        count(*) filter (where is_osm) as osm_leads,
        count(*) filter (where has_tags) as with_tags,
        count(*) filter (where is_marked) as marked,
        -- A scraper's later visit overwrites `updated_by`, but the row meta still names the workflow.
        count(*) filter (
            where is_marked and jsonb_path_exists(
                nc_row_meta::jsonb, '$.*.modifiedBy ? (@ != $last)', jsonb_build_object('last', updated_by)
            ) is not true
        ) as marked_alone,
        max(created_at) filter (where created_at between '1970-01-01' and '9999-01-01') as created_at,
        max(updated_at) filter (where updated_at between '1970-01-01' and '9999-01-01') as updated_at
    from leads
    group by created_by, updated_by
)

select
    author,
    sum(created)::bigint,
    sum(created_osm)::bigint,
    sum(created_with_tags)::bigint,
    sum(updated)::bigint,
    sum(updated_osm)::bigint,
    coalesce(sum(marked_alone) filter (where is_last), 0)::bigint,
    max(written_at),
    sum(sum(marked) filter (where is_last)) over ()::bigint
from pairs
cross join lateral (
    values
        (created_by, leads, osm_leads, with_tags, 0, 0, updated_by = '', created_at),
        (updated_by, 0, 0, 0, leads, osm_leads, updated_by <> '', updated_at)
) as writes (author, created, created_osm, created_with_tags, updated, updated_osm, is_last, written_at)
group by author
order by sum(created + updated) desc, author
