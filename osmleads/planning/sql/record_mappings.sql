insert into ledger.stored_mapping (
    noco_table_id, noco_record_id, osm_type, osm_id, adoption_outcome, adoption_rule, confidence, evidence_json,
    first_mapped_at, last_confirmed_at
)
select
    :table_id, noco_record_id, osm_type, osm_id, adoption_outcome, adoption_rule, confidence,
    evidence_json || jsonb_build_object('run_id', :run_id::text, 'code_version', :code_version::text),
    now(), now()
from {{ schema }}.lead_mappings
where mapping_id is null order by noco_record_id
