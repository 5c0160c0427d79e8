{{ kept(['osm_type', 'osm_id']) }}

with newest_snapshots as materialized (
    select distinct on (region_id) region_id, snapshot_id, data_time
    from {{ ref('stg_osm_snapshots') }}
    order by region_id asc, data_time desc
),

region as materialized (
    select
        (select data_time from newest_snapshots where region_id = {{ this_region() }}) as data_time,
        md5(row(
            countries, only_country,
            array(select approved::text from ({{ approved_profile_versions() }}) as approved order by 1)
        )::text) as region_version
    from {{ ref('int_region_countries') }}
),

objects as (
    select osm_type, osm_id, min(first_seen_at) as first_seen_at
    from {{ source('raw', 'osm_span') }}
    where region_id = {{ this_region() }}
    group by osm_type, osm_id
),

decisions as (
    select osm_type, osm_id, max(id) as last_id
    from {{ source('ledger', 'eligibility_decision') }}
    group by osm_type, osm_id
),

deletions as (
    select
        osm_type,
        osm_id,
        row(count(*), max(late.seen_at)) as history
    from {{ source('ledger', 'osm_deletion') }}
    left join {{ source('raw', 'osm_late_sighting') }} as late using (osm_type, osm_id)
    group by osm_type, osm_id
)

select
    osm_type,
    osm_id,
    md5(concat_ws(
        ' ', region.region_version, spans.versions, least(objects.first_seen_at, recorded.first_seen_at),
        decisions.last_id, deletions.history,
        case when spans.is_dated or deletions.osm_id is not null then spans.newest_extracts end
    ))::uuid as object_version
from objects
cross join region
cross join lateral (
    select
        -- PostgreSQL's own mark of a row's version, which saves reading the tags.
        string_agg(concat(own.xmin, positions.countries), ' ' order by own.region_id, own.first_seen_at) as versions,
        string_agg(newest.snapshot_id, ' ' order by own.region_id) as newest_extracts,
        -- To any other object, a further extract that shows it as it was is no news.
        bool_or(
            own.region_id <> {{ this_region() }}
            or coalesce(own.last_seen_at >= region.data_time, (
                select tags ?| {{ date_tags() }} from {{ source('ledger', 'osm_tags') }} where tags_hash = own.tags_hash
            ))
        ) as is_dated
    from {{ source('raw', 'osm_span') }} as own
    left join newest_snapshots as newest on own.region_id = newest.region_id
    left join {{ source('raw', 'osm_position') }} as positions on own.lat = positions.lat and own.lon = positions.lon
    where own.osm_id = objects.osm_id and own.osm_type = objects.osm_type
) as spans
left join decisions using (osm_type, osm_id)
left join deletions using (osm_type, osm_id)
left join (
    select osm_type, osm_id, first_seen_at from {{ source('ledger', 'osm_source_presence') }}
    where region_id = {{ this_region() }}
) as recorded using (osm_type, osm_id)
