-- The row that gave its object up is the duplicate of the lead that has it now.
insert into ledger.duplicate_link (
    noco_table_id, noco_record_id, duplicate_of, osm_type, osm_id, link_rule, confidence, candidate_id, evidence_json,
    linked_by
)
select
    noco_table_id, (evidence_json ->> 'mapped_record_id')::bigint as gave_up, noco_record_id as duplicate_of,
    candidate_osm_type, candidate_osm_id, 'handed_over' as link_rule, confidence, id, evidence_json, :by
from ledger.stored_candidate
where id = any(:ids::bigint[]) and kind = 'handover'
on conflict do nothing
returning noco_record_id, duplicate_of
