with snapshots as not materialized (
    select * from {{ source('ledger', 'source_snapshot') }}
),

last_sighting as (
    select max(seen_at) as seen_at
    from (
        select
            coalesce(objects.last_seen_at, (
                select max(snapshots.data_time) from snapshots
                where snapshots.region_id = objects.region_id and snapshots.is_in_sequence
            )) as seen_at
        from {{ source('raw', 'osm_object') }} as objects
        where objects.osm_id = object_id and objects.osm_type = object_type
        union all
        select late.seen_at from {{ source('raw', 'osm_late_sighting') }} as late
        where late.osm_id = object_id and late.osm_type = object_type
    ) as sightings
)

select
    {{ presence_evidence('presence') }} || jsonb_build_object(
        -- An extract may have been loaded since the plan that recorded this.
        'is_seen_again', coalesce(
            presence.source_presence_state = 'stale_confirmed'
            and last_sighting.seen_at > snapshots.data_time - make_interval(days => settings.min_missing_days),
            false
        )
    )
from {{ source('ledger', 'osm_source_presence') }} as presence
cross join last_sighting
cross join {{ source('raw', 'setting') }} as settings
left join snapshots on presence.latest_snapshot_id = snapshots.id
where presence.osm_id = object_id and presence.osm_type = object_type
-- Each plan weighs all regions, so the one that was planned last knows best.
order by
    (
        select max(plans.id) from {{ source('ledger', 'plan') }} as plans
        where plans.region_id = presence.region_id and plans.kind <> 'undo'
    ) desc nulls last
limit 1
