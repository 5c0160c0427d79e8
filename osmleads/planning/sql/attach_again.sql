-- A new mapping like one that was ended.
insert into ledger.stored_mapping (
    noco_table_id, noco_record_id, osm_type, osm_id, adoption_outcome, adoption_rule, confidence,
    evidence_json, first_mapped_at, last_confirmed_at
)
select
    noco_table_id, noco_record_id, osm_type, osm_id, adoption_outcome, 'reattached', confidence,
    evidence_json || jsonb_build_object(
        'previous_mapping_id', id, 'accepted_by', :by::text, 'code_version', :code_version::text
    ),
    now(), now()
from ledger.noco_lead_mapping where id = :id
