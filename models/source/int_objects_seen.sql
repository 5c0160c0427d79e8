{{ config(materialized='view') }}

-- Not through a staging view: each `load noco` replaces those, and would drop this one with them.
with newest as not materialized (
    {{ newest_snapshot('id as snapshot_id, data_time') }}
),

objects as (
    select
        osm_type,
        osm_id,
        osm_version,
        tags,
        lat,
        lon,
        payload_hash,
        coalesce(payload_seen_at, (select data_time from newest)) as payload_seen_at,
        coalesce(payload_snapshot_id, (select snapshot_id from newest)) as payload_snapshot_id,
        payload_snapshot_id is null as is_payload_of_newest,
        first_seen_at,
        coalesce(last_seen_at, (select data_time from newest)) as last_seen_at,
        coalesce(last_seen_snapshot_id, (select snapshot_id from newest)) as last_seen_snapshot_id,
        is_live,
        deleted_at,
        is_business,
        is_closed,
        tagged_country,
        position_countries,
        case when is_business then tags else former_business_tags end as business_tags,
        business_lat,
        business_lon,
        case
            when is_business or former_business_tags is not null
                then coalesce(business_seen_at, (select data_time from newest))
        end as business_seen_at,
        country,
        stated_country
    from {{ ref('int_objects_resolved') }}
)

select
    *,
    case when not (is_live and is_business) then business_seen_at end as business_until
from objects
