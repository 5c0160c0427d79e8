select count(ledger.append_baseline(
    mapping.id, payload_snapshot_id, payload, field_values, evidence, :code_version, :rules_hash
))
from {{ schema }}.renewed_baselines
inner join ledger.noco_lead_mapping as mapping using (noco_record_id)
where mapping.active
