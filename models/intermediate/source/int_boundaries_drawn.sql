{{ config(materialized='ephemeral') }}

select
    snapshots.region_id,
    snapshots.snapshot_id,
    snapshots.data_time,
    rings.origin,
    rings.is_hole,
    rings.ring,
    -- Most months bring the same boundary, and a position is tested against each shape once.
    md5(string_agg(rings.is_hole::text || md5(poly_send(rings.ring)), '') over whole_boundary) as shape_id
from {{ ref('stg_osm_snapshots') }} as snapshots
inner join {{ source('ledger', 'snapshot_boundary') }} as rings using (snapshot_id)
where
    rings.revision = (
        select max(revisions.revision) from {{ source('ledger', 'snapshot_boundary') }} as revisions
        where revisions.snapshot_id = snapshots.snapshot_id
    )
window whole_boundary as (
    partition by snapshots.snapshot_id order by rings.ring_number
    rows between unbounded preceding and unbounded following
)
