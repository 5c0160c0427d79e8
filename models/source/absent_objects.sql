{{ config(pre_hook=prefer_hash_joins()) }}

with late_sightings as (
    select
        osm_type,
        osm_id,
        max(seen_at) as seen_at
    from {{ source('raw', 'osm_late_sighting') }}
    group by osm_type, osm_id
),

confirmations as (
    select distinct on (osm_id, osm_type) *
    from {{ source('ledger', 'absence_confirmation') }}
    order by osm_id asc, osm_type asc, id desc
),

regions as materialized (
    select
        regions.*,
        regions.region_id = {{ this_region() }} as is_this_region,
        objects.last_seen_at as last_seen_here_at,
        objects.deleted_at,
        greatest(regions.last_seen_anywhere_at, late_sightings.seen_at) as last_glimpsed_at,
        watch.since_seq,
        vanished.osm_id is not null as has_vanished_with_others,
        case
            when
                confirmations.decision = 'confirmed'
                and confirmations.last_seen_at >= greatest(regions.last_seen_anywhere_at, late_sightings.seen_at)
                then confirmations.decided_by::text
        end as confirmed_by
    from {{ ref('asked_regions') }} as regions
    inner join {{ ref('region_objects') }} as objects using (osm_id, osm_type)
    left join {{ ref('objects_gone_in_crowds') }} as vanished using (osm_id, osm_type, region_id)
    left join late_sightings using (osm_id, osm_type)
    left join confirmations using (osm_id, osm_type)
    left join {{ rows_of_object(source('raw', 'osm_watch'), 'regions') }} as watch on true
    where regions.is_asked or regions.region_id = {{ this_region() }}
),

-- Objects share their histories, so each history is counted once.
histories as (
    select distinct
        regions.region_id,
        regions.since_seq,
        starts.seen_at,
        starts.snapshots_elsewhere
    from regions
    cross join
        lateral (
            values
            (regions.last_seen_here_at, '{}'::text[]),
            (regions.last_seen_anywhere_at, regions.snapshots_elsewhere),
            (regions.last_glimpsed_at, regions.snapshots_elsewhere)
        ) as starts (seen_at, snapshots_elsewhere)
),

tallies as materialized (
    select
        histories.region_id,
        histories.since_seq,
        histories.seen_at,
        histories.snapshots_elsewhere,
        {{ function('count_absences') }}(array_agg(snapshots.data_time)) as missing_count,
        min(snapshots.data_time) as first_missing_at,
        (array_agg(snapshots.snapshot_id order by snapshots.data_time))[1] as first_missing_snapshot_id,
        max(snapshots.data_time) - histories.seen_at as waited
    from histories
    inner join {{ ref('stg_osm_snapshots') }} as snapshots
        on
            histories.region_id = snapshots.region_id
            and histories.seen_at < snapshots.data_time
            and histories.since_seq <= snapshots.watch_seq
            and snapshots.snapshot_id <> all(histories.snapshots_elsewhere)
            and not snapshots.is_misdated
    group by histories.region_id, histories.since_seq, histories.seen_at, histories.snapshots_elsewhere
),

-- No tally, or no settings, fails every condition.
answers as (
    select
        regions.*,
        regions.placement = 'inside'
        or (regions.placement = 'no_position' and regions.confirmed_by is not null) as is_covered,
        coalesce(here.missing_count, 0) as missing_count,
        here.first_missing_at,
        here.first_missing_snapshot_id,
        coalesce(here.missing_count >= setting.min_missing_snapshots, false) as has_own_count,
        coalesce(anywhere.missing_count >= setting.min_missing_snapshots, false) as has_count,
        coalesce(anywhere.waited >= make_interval(days => setting.min_missing_days), false) as has_waited,
        coalesce(
            glimpsed.missing_count >= setting.min_missing_snapshots
            and glimpsed.waited >= make_interval(days => setting.min_missing_days),
            false
        ) as has_outlasted_glimpse
    from regions
    left join {{ source('raw', 'setting') }} as setting on true
    {%- for tally, seen_at, elsewhere in [
        ('here', 'last_seen_here_at', "'{}'"),
        ('anywhere', 'last_seen_anywhere_at', 'regions.snapshots_elsewhere'),
        ('glimpsed', 'last_glimpsed_at', 'regions.snapshots_elsewhere'),
    ] %}
        left join tallies as {{ tally }}
            on
                regions.region_id = {{ tally }}.region_id
                and regions.since_seq = {{ tally }}.since_seq
                and regions.{{ seen_at }} = {{ tally }}.seen_at
                and {{ elsewhere }} = {{ tally }}.snapshots_elsewhere
    {%- endfor %}
),

holds as (
    select
        answers.osm_type,
        answers.osm_id,
        checks.hold,
        jsonb_agg(answers.region_id order by answers.region_id collate "C") as region_ids
    from answers
    cross join
        lateral (
            values
            ('not_looked_for', is_this_region and missing_count = 0 and not is_in_newest_snapshot),
            -- Even under a canonical region, one snapshot never makes this region's row stale.
            ('too_few_snapshots', is_this_region and not (has_own_count and (has_count or not is_asked))),
            ('too_recent', is_this_region and is_asked and not has_waited),
            ('present_in_other_region', not is_this_region and is_in_newest_snapshot and deleted_at is null),
            (
                'awaiting_region',
                not is_this_region and not (has_count and has_waited)
                and not (is_in_newest_snapshot and deleted_at is null)
            ),
            (
                'seen_in_uncounted_snapshot',
                is_asked and last_glimpsed_at > last_seen_anywhere_at and not has_outlasted_glimpse
            ),
            (placement, is_asked and not is_covered),
            ('vanished_together', is_asked and has_vanished_with_others and confirmed_by is null)
        ) as checks (hold, applies)
    where checks.applies
    group by answers.osm_id, answers.osm_type, checks.hold
),

object_holds as (
    select
        osm_type,
        osm_id,
        array_agg(hold order by hold collate "C") as holds,
        jsonb_object_agg(hold, region_ids) as held_by
    from holds
    group by osm_id, osm_type
),

asked_regions as (
    select
        osm_type,
        osm_id,
        array_agg(region_id order by region_id collate "C") as region_ids,
        bool_and(has_count and has_waited and has_outlasted_glimpse and is_covered) as all_confirm
    from answers
    where is_asked
    group by osm_id, osm_type
)

select
    osm_type,
    osm_id,
    answers.missing_count > 0 or answers.deleted_at is not null as is_absent,
    answers.missing_count as consecutive_missing_snapshots,
    answers.first_missing_at,
    answers.first_missing_snapshot_id,
    answers.last_seen_anywhere_at,
    answers.deleted_at,
    answers.canonical_region_id,
    answers.confirmed_by,
    coalesce(asked_regions.region_ids, '{}') as asked_regions,
    coalesce(object_holds.holds, '{}') as holds,
    coalesce(object_holds.held_by, '{}') as held_by,
    coalesce(
        object_holds.holds
        && array['outside_boundary', 'no_boundary', 'no_position', 'vanished_together', 'not_looked_for'],
        false
    ) as is_uncertain,
    coalesce(asked_regions.all_confirm, false) and object_holds.holds is null as is_stale
from answers
left join asked_regions using (osm_id, osm_type)
left join object_holds using (osm_id, osm_type)
where answers.is_this_region
