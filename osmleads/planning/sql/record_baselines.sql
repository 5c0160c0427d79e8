insert into ledger.noco_source_baseline (
    noco_table_id, noco_record_id, mapping_id, source_snapshot_id, previous_baseline_id, source_payload_json,
    source_payload_hash, raw_tags_json_hash, source_owned_field_hashes, source_owned_field_values, valid_from,
    code_version, rule_version, provenance_evidence_json
)
select
    mapping.noco_table_id, noco_record_id, mapping.id, payload_snapshot_id, previous_baseline_id, payload,
    md5(payload::text), md5(field_values ->> 'raw_tags_json'), ledger.field_hashes(field_values), field_values,
    now(), :code_version, :rules_hash, evidence
from {{ schema }}.int_baselines_new
inner join ledger.noco_lead_mapping as mapping using (noco_record_id)
where mapping.active order by noco_record_id
