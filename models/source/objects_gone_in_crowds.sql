{{ config(pre_hook=prefer_hash_joins()) }}

{# Two points in one small cube are within the radius, and two within the radius are in touching large cubes. #}
{%- set radius_m, least_others = var('crowd_radius_m'), var('crowd_least_others') -%}
{%- set small_cube_m, large_cube_m = (radius_m / 3 ** 0.5) | int, radius_m + 1 -%}

with snapshots as materialized (
    select
        *,
        lag(data_time) over (partition by region_id order by data_time) as previous_data_time,
        max(watch_seq) over (partition by region_id order by data_time desc) as later_watch_seq
    from {{ ref('stg_osm_snapshots') }}
    where
        region_id in (
            select region_id from {{ ref('asked_regions') }}
            where is_asked
        )
),

ended_spans as materialized (
    select * from {{ source('raw', 'osm_span') }}
    where
        region_id = any(array(select distinct region_id from snapshots))
        and last_seen_at is not null and lat is not null and lon is not null
),

-- A wave is what one snapshot was the first to lack, and is still absent.
vanished as materialized (
    select
        spans.osm_type,
        spans.osm_id,
        spans.region_id,
        snapshots.snapshot_id as wave,
        -- An older file adds only what was never seen, so its survivors are those of the snapshot next to it.
        coalesce(snapshots.previous_data_time, snapshots.data_time) as neighbours_at,
        spans.lat,
        spans.lon,
        {{ cube_of('spans.lat', 'spans.lon', small_cube_m, 'small') }},
        {{ cube_of('spans.lat', 'spans.lon', large_cube_m, 'large') }}
    from ended_spans as spans
    cross join {{ rows_of_object(source('raw', 'osm_watch'), 'spans') }} as watch
    inner join snapshots
        on
            spans.region_id = snapshots.region_id
            and spans.last_seen_at < snapshots.data_time
            and spans.last_seen_at >= coalesce(snapshots.previous_data_time, '-infinity')
            and watch.since_seq <= snapshots.later_watch_seq
    where
        spans.first_seen_at = (
            select max(own.first_seen_at) from {{ source('raw', 'osm_span') }} as own
            where own.osm_id = spans.osm_id and own.osm_type = spans.osm_type and own.region_id = spans.region_id
        )
),

steps as (
    select
        x,
        y,
        z
    from generate_series(-1, 1) as x
    cross join generate_series(-1, 1) as y
    cross join generate_series(-1, 1) as z
),

vanished_around as (
    select
        vanished.region_id,
        vanished.wave,
        vanished.neighbours_at,
        vanished.large_x + steps.x as large_x,
        vanished.large_y + steps.y as large_y,
        vanished.large_z + steps.z as large_z,
        (steps.x, steps.y, steps.z) = (0, 0, 0) as is_own_cube
    from vanished
    cross join steps
),

-- Elsewhere too few vanished for the question to arise.
crowded_cubes as materialized (
    select
        row_number() over (order by wave, large_x, large_y, large_z) as cube_id,
        region_id,
        wave,
        neighbours_at,
        large_x,
        large_y,
        large_z
    from vanished_around
    group by region_id, wave, neighbours_at, large_x, large_y, large_z
    having count(*) > {{ least_others }} and bool_or(is_own_cube)
),

touching_cubes as materialized (
    select
        cubes.cube_id,
        cubes.region_id,
        cubes.wave,
        cubes.neighbours_at,
        cubes.large_x + steps.x as large_x,
        cubes.large_y + steps.y as large_y,
        cubes.large_z + steps.z as large_z
    from crowded_cubes as cubes
    cross join steps
),

placed_spans as (
    select
        *,
        {{ cube_of('lat', 'lon', large_cube_m, 'large') }}
    from {{ source('raw', 'osm_span') }}
    where region_id = any(array(select distinct region_id from crowded_cubes))
),

nearby_cubes as (
    select distinct
        region_id,
        wave,
        neighbours_at,
        large_x,
        large_y,
        large_z
    from touching_cubes
),

neighbours as (
    select
        cubes.wave,
        spans.osm_type,
        spans.osm_id,
        large_x,
        large_y,
        large_z,
        spans.lat,
        spans.lon,
        false as has_vanished
    from placed_spans as spans
    inner join nearby_cubes as cubes using (region_id, large_x, large_y, large_z)
    where cubes.neighbours_at between spans.first_seen_at and coalesce(spans.last_seen_at, 'infinity')
    union all
    select
        wave,
        osm_type,
        osm_id,
        large_x,
        large_y,
        large_z,
        lat,
        lon,
        true as has_vanished
    from vanished
),

-- Objects that share a position are measured to once.
spots as materialized (
    select
        wave,
        large_x,
        large_y,
        large_z,
        lat,
        lon,
        count(*) filter (where has_vanished) as vanished_count,
        count(*) filter (where not has_vanished) as survivor_count
    from (
        select distinct on (wave, osm_id, osm_type) * from neighbours
        order by wave asc, osm_id asc, osm_type asc, has_vanished desc
    ) as each_once
    group by wave, large_x, large_y, large_z, lat, lon
),

suspects as materialized (
    select
        vanished.*,
        cubes.cube_id,
        count(*) over (partition by wave, vanished.small_x, vanished.small_y, vanished.small_z) - 1 as fewest_others
    from vanished
    inner join crowded_cubes as cubes using (wave, large_x, large_y, large_z)
),

survivors_around as (
    select
        touching_cubes.cube_id,
        sum(spots.survivor_count) as most_survivors
    from touching_cubes
    inner join spots using (wave, large_x, large_y, large_z)
    group by touching_cubes.cube_id
),

-- Where a whole district is gone the cubes settle it, and no distance is measured.
screened as materialized (
    select
        suspects.*,
        suspects.fewest_others >= {{ least_others }}
        and suspects.fewest_others > survivors_around.most_survivors as is_certain
    from suspects
    inner join survivors_around using (cube_id)
),

measured as (
    select
        doubtful.cube_id,
        doubtful.lat,
        doubtful.lon,
        sum(spots.vanished_count) - 1 as other_count,
        sum(spots.survivor_count) as survivor_count
    from (
        select distinct
            cube_id,
            lat,
            lon
        from screened
        where not is_certain
    ) as doubtful
    inner join touching_cubes using (cube_id)
    inner join spots using (wave, large_x, large_y, large_z)
    where {{ function('distance_m') }}(doubtful.lat, doubtful.lon, spots.lat, spots.lon) <= {{ radius_m }}
    group by doubtful.cube_id, doubtful.lat, doubtful.lon
)

select
    screened.osm_type,
    screened.osm_id,
    screened.region_id
from screened
left join measured using (cube_id, lat, lon)
where
    screened.is_certain
    or (measured.other_count >= {{ least_others }} and measured.other_count > measured.survivor_count)
