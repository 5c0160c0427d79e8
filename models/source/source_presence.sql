with newest_snapshot as (
    select snapshot_id from {{ ref('stg_osm_snapshots') }}
    where region_id = {{ this_region() }}
    order by data_time desc
    limit 1
),

open_remaps as (
    select distinct mappings.osm_type, mappings.osm_id
    from {{ ref('answered_doubts') }} as doubts
    inner join {{ ref('lead_mappings') }} as mappings using (noco_record_id)
    where doubts.kind in ('remap', 'duplicate') and doubts.holds_lead
)

select
    {{ this_region() }}::text as region_id,
    osm_type,
    osm_id,
    case
        when absences.is_absent is not true then 'present'
        when open_remaps.osm_id is not null then 'remap_candidate'
        when absences.is_stale then 'stale_confirmed'
        when absences.deleted_at is not null then 'deleted_in_osm'
        else 'missing'
    end as source_presence_state,
    objects.first_seen_at,
    objects.last_seen_at,
    absences.first_missing_at,
    coalesce(absences.consecutive_missing_snapshots, 0) as consecutive_missing_snapshots,
    objects.last_seen_snapshot_id,
    absences.first_missing_snapshot_id,
    (select snapshot_id from newest_snapshot) as latest_snapshot_id,
    case
        when objects.is_live then '{}'::jsonb
        when not absences.is_absent then jsonb_build_object('holds', array['not_looked_for'])
        else
            jsonb_strip_nulls(jsonb_build_object(
                'holds', absences.holds,
                'held_by', absences.held_by,
                'asked_regions', absences.asked_regions,
                'canonical_region', absences.canonical_region_id,
                'confirmed_by', absences.confirmed_by,
                'last_seen_anywhere_at', absences.last_seen_anywhere_at at time zone 'UTC',
                'deleted_at', absences.deleted_at at time zone 'UTC'
            ))
    end as extract_metadata_json,
    case when objects.is_live or not absences.is_uncertain then 'complete' else 'unknown' end as completeness_status
from {{ ref('region_objects') }} as objects
left join {{ ref('absent_objects') }} as absences using (osm_type, osm_id)
left join open_remaps using (osm_type, osm_id)
