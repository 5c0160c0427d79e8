{# A cube is 10 m wider than the radius of objects_gone_in_crowds, to be on its safe side. #}
{% set cube_m = var('crowd_radius_m') | int + 10 %}
with snapshots as materialized (
    select data_time from {{ source('ledger', 'source_snapshot') }} where region_id = region and is_in_sequence
),

spans as materialized (
    select *,
        count(*) over later > 0 as has_successor,
        count(lat) over later > 0 as is_placed_later,
        coalesce(case
            when has_trade then bool_or(is_open_and_named and has_trade) over later
            else bool_or(is_open_and_named and has_business_key) over later
        end, false) as is_business_later
    from (
        select
            osm_type, osm_id, first_seen_at, last_seen_at, lat, lon,
            floor(6371009 * cosd(lat) * cosd(lon) / {{ cube_m }}) as x,
            floor(6371009 * cosd(lat) * sind(lon) / {{ cube_m }}) as y,
            floor(6371009 * sind(lat) / {{ cube_m }}) as z,
            {{ function('business_name') }}(tags) is not null
                and ({{ function('lifecycle') }}(
                    tags, coalesce(last_seen_at, (select max(data_time) from snapshots))
                ) ->> 'state' = 'ended') is not true as is_open_and_named,
            {{ function('business_trade') }}(tags) is not null as has_trade,
            {{ function('business_category') }}(tags) is not null as has_business_key
        from {{ source('raw', 'osm_object') }}
        where region_id = region and (osm_id, osm_type) in (
            select osm_id, osm_type from {{ source('raw', 'osm_object') }}
            where region_id = region and last_seen_at is not null
        )
    ) as changed_or_gone
    window later as (
        partition by osm_id, osm_type order by first_seen_at rows between 1 following and unbounded following
    )
),

steps as (
    select * from generate_series(-1, 1) as dx, generate_series(-1, 1) as dy, generate_series(-1, 1) as dz
),

crowds as (
    select seen_at, x + dx as x, y + dy as y, z + dz as z
    from (
        select x, y, z, coalesce(
            (select max(data_time) from snapshots where data_time <= last_seen_at),
            (select min(data_time) from snapshots)
        ) as seen_at
        from spans where not has_successor and last_seen_at is not null
        {{ computed_once() }}
    ) as vanished, steps
    group by 1, 2, 3, 4 having count(*) > {{ var('crowd_least_others') }}
),

near_crowds as materialized (
    select distinct seen_at, x + dx as x, y + dy as y, z + dz as z from crowds, steps
),

changed_leads as materialized (
    select noco_record_id from {{ source('ledger', 'lead_change') }}
    where changed_fields && {{ column_array(source_value_fields()) }} or recorded_at > (
        select max(created_at) from {{ source('ledger', 'plan') }} where region_id = region and kind = 'sync'
    )
),

awaiting_proof as materialized (
    select osm_type::text, osm_id from {{ source('ledger', 'noco_lead_mapping') }}
    inner join changed_leads using (noco_record_id)
    union distinct
    select osm_type, osm_id from {{ ref('normalized_leads') }}
    inner join changed_leads using (noco_record_id)
)

select osm_type::text, osm_id, spans.first_seen_at
from spans
inner join {{ source('ledger', 'osm_source_presence') }} as recorded using (osm_type, osm_id)
where recorded.region_id = region
    and spans.last_seen_at < (select max(data_time) from snapshots) - make_interval(months => keep_months)
    -- Each object keeps its last payload, its last position and its last payload as a business.
    and has_successor and (lat is null or is_placed_later)
    and (not is_open_and_named or is_business_later)
    -- A plan has noted when the object was first seen.
    and recorded.first_seen_at <= spans.first_seen_at
    -- It is no survivor that counts against a crowd's vanishing together.
    and not exists (
        select from near_crowds as near
        where (near.x, near.y, near.z) = (spans.x, spans.y, spans.z)
            and near.seen_at between spans.first_seen_at and spans.last_seen_at
    )
    -- Its tags may have to tell a scraper's write from a person's.
    and not exists (
        select from awaiting_proof as lead
        where lead.osm_id = spans.osm_id and lead.osm_type = spans.osm_type
    )
