{{ config(pre_hook=prefer_hash_joins()) }}

with snapshots as (
    select * from {{ ref('stg_osm_snapshots') }}
),

drawn_rings as materialized (
    select
        snapshots.region_id,
        snapshots.snapshot_id,
        snapshots.data_time,
        rings.origin,
        rings.is_hole,
        rings.ring,
        -- Most months bring the same boundary, and a position is tested against each shape once.
        md5(string_agg(rings.is_hole::text || md5(poly_send(rings.ring)), '') over whole_boundary) as shape_id
    from snapshots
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
),

absent_objects as (
    select
        osm_type,
        osm_id
    from {{ ref('region_objects') }}
    where not is_live
),

retired_regions as (
    select region_id
    from {{ source('ledger', 'region_decision') }}
    group by region_id
    having (array_agg(decision order by id desc))[1] = 'retired'
),

canonical_regions as (
    select
        osm_type,
        osm_id,
        region_id
    from (
        select distinct on (osm_id, osm_type) *
        from {{ source('ledger', 'canonical_region') }}
        order by osm_id asc, osm_type asc, id desc
    ) as assignments
    where region_id is not null and region_id not in (select region_id from retired_regions)
),

shapes as materialized (
    select distinct
        region_id,
        snapshot_id,
        data_time,
        origin,
        shape_id
    from drawn_rings
),

regions as materialized (
    select distinct on (snapshots.region_id)
        snapshots.region_id,
        snapshots.data_time,
        shapes.shape_id as todays_shape_id,
        -- A header's box takes in much that the extract does not hold, so it creates no expectation.
        (
            select polygons.shape_id from shapes as polygons
            where polygons.region_id = snapshots.region_id and polygons.origin = 'polygon'
            order by polygons.data_time desc
            limit 1
        ) as polygon_shape_id
    from snapshots
    left join shapes using (snapshot_id)
    order by snapshots.region_id asc, snapshots.data_time desc
),

spans as materialized (
    select
        spans.osm_type,
        spans.osm_id,
        spans.region_id,
        spans.osm_version,
        point(spans.lon, spans.lat) as place,
        coalesce(spans.last_seen_at, regions.data_time) as seen_at,
        spans.last_seen_at is null as is_open
    from absent_objects
    cross join {{ rows_of_object(source('raw', 'osm_span'), 'absent_objects') }} as spans
    left join regions using (region_id)
),

last_places as (
    select distinct on (osm_id, osm_type)
        osm_type,
        osm_id,
        place,
        max(seen_at) over (partition by osm_id, osm_type) as last_seen_anywhere_at
    from spans
    order by osm_id asc, osm_type asc, place is null, seen_at desc, osm_version desc nulls last, region_id collate "C"
),

nearby_rings as materialized (
    select
        shape_id,
        is_hole,
        ring,
        box(ring) as bounds
    from drawn_rings
    where
        snapshot_id in (
            select min(snapshot_id) from shapes
            group by shape_id
        )
        and box(ring) && (
            select box(point(min(place[0]), min(place[1])), point(max(place[0]), max(place[1]))) from last_places
        )
),

-- The innermost ring around a position decides: an island in a hole is inside.
innermost_rings as (
    select distinct on (last_places.osm_id, last_places.osm_type, rings.shape_id)
        last_places.osm_type,
        last_places.osm_id,
        rings.shape_id,
        rings.is_hole
    from last_places
    inner join nearby_rings as rings
        on case when rings.bounds @> last_places.place then rings.ring @> last_places.place else false end
    order by
        last_places.osm_id asc, last_places.osm_type asc, rings.shape_id asc, area(rings.bounds), rings.is_hole desc
),

containing_shapes as materialized (
    select
        osm_type,
        osm_id,
        array_agg(shape_id order by shape_id) as shape_ids
    from innermost_rings
    where not is_hole
    group by osm_id, osm_type
),

reasons_to_ask as (
    select
        osm_type,
        osm_id,
        region_id,
        is_open
    from spans
    union all
    select
        containing_shapes.osm_type,
        containing_shapes.osm_id,
        regions.region_id,
        false as is_open
    from containing_shapes
    cross join lateral unnest(containing_shapes.shape_ids) as containing (shape_id)
    inner join regions on containing.shape_id = regions.polygon_shape_id
    union all
    select
        osm_type,
        osm_id,
        canonical_regions.region_id,
        false as is_open
    from canonical_regions
    inner join absent_objects using (osm_id, osm_type)
),

concerned_regions as (
    select
        osm_type,
        osm_id,
        region_id,
        bool_or(is_open) as is_in_newest_snapshot
    from reasons_to_ask
    group by osm_id, osm_type, region_id
),

-- Before a border moved out to an object, its absence said nothing.
snapshots_elsewhere as (
    select
        regions.region_id,
        places.shape_ids,
        array_agg(shapes.snapshot_id order by shapes.data_time) as snapshot_ids
    from (select distinct shape_ids from containing_shapes) as places
    inner join regions on regions.todays_shape_id = any(places.shape_ids)
    inner join shapes using (region_id)
    where shapes.shape_id <> all(places.shape_ids)
    group by regions.region_id, places.shape_ids
)

select
    osm_type,
    osm_id,
    concerned.region_id,
    concerned.region_id not in (select region_id from retired_regions)
    and concerned.region_id = coalesce(canonical_regions.region_id, concerned.region_id) as is_asked,
    canonical_regions.region_id as canonical_region_id,
    concerned.is_in_newest_snapshot,
    last_places.last_seen_anywhere_at,
    case
        when last_places.place is null then 'no_position'
        when regions.todays_shape_id is null then 'no_boundary'
        when regions.todays_shape_id = any(containing_shapes.shape_ids) then 'inside'
        else 'outside_boundary'
    end as placement,
    coalesce(snapshots_elsewhere.snapshot_ids, '{}') as snapshots_elsewhere
from concerned_regions as concerned
inner join last_places using (osm_id, osm_type)
left join containing_shapes using (osm_id, osm_type)
left join canonical_regions using (osm_id, osm_type)
left join regions on concerned.region_id = regions.region_id
left join snapshots_elsewhere
    on
        concerned.region_id = snapshots_elsewhere.region_id
        and containing_shapes.shape_ids = snapshots_elsewhere.shape_ids
