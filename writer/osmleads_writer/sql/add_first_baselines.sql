with mapped as ({% include 'mapped_actions.sql' %})

select id, ledger.append_baseline(
    mapping_id, evidence_json ->> 'snapshot_id', evidence_json -> 'payload',
    baseline -> 'values', baseline -> 'evidence', :code_version, :rules_hash
)
from mapped, baseline_after_write(null, null, values_after, evidence_json -> 'payload', 'created') as baseline
