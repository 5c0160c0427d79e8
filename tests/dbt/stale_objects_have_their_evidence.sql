-- Counted again from the snapshots, by another road than absent_objects takes.
select
    presence.osm_type,
    presence.osm_id
from {{ ref('source_presence') }} as presence
inner join {{ ref('region_objects') }} as objects using (osm_type, osm_id)
where
    presence.source_presence_state = 'stale_confirmed'
    and (
        not objects.is_live
        and presence.consecutive_missing_snapshots >= 2
        and exists (
            select from {{ ref('stg_osm_snapshots') }} as snapshots
            where snapshots.data_time - objects.payload_seen_at >= interval '60 days' and not snapshots.is_misdated
        )
    ) is not true
