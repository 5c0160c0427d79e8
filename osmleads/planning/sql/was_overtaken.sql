-- Whether anything that was recorded after the marks concerns a lead or an object of the build.
with recorded as (
    select noco_record_id, osm_type, osm_id from ledger.noco_lead_mapping
    where id > :mapping_id or ended_at >= :began_at
    union all
    select noco_record_id, osm_type, osm_id from ledger.duplicate_link
    where linked_at >= :began_at or ended_at >= :began_at
    union all
    select noco_record_id, null, null from ledger.noco_source_baseline where id > :baseline_id
    union all
    select noco_record_id, candidate_osm_type, candidate_osm_id from ledger.adoption_candidate
    where reviewed_at >= :began_at
    union all
    select noco_record_id, candidate_osm_type, candidate_osm_id from ledger.stored_candidate
    where id in (select candidate_id from ledger.reopened_candidate where reopened_at >= :began_at)
    union all
    select null, osm_type, osm_id from raw.osm_span
    where region_id = any(array(
        select region_id from ledger.source_snapshot where is_in_sequence and id <> all(:snapshot_ids)
    ))
)

select
    exists (select from recorded inner join {{ schema }}.region_objects using (osm_type, osm_id))
    or exists (select from recorded inner join {{ schema }}.region_leads using (noco_record_id))
