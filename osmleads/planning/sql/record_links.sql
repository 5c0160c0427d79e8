insert into ledger.duplicate_link (
    noco_table_id, noco_record_id, duplicate_of, osm_type, osm_id, link_rule, confidence, compared_hash, evidence_json
)
select
    :table_id, noco_record_id, duplicate_of, osm_type, osm_id, link_rule, confidence, compared_hash,
    evidence_json || jsonb_build_object(
        'run_id', :run_id::text, 'code_version', :code_version::text, 'rule_version', :rules_hash::text
    )
from {{ schema }}.lead_duplicates where link_id is null order by noco_record_id
