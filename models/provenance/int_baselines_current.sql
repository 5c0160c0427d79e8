select
    mappings.noco_record_id,
    recorded.id as baseline_id,
    coalesce(recorded.source_owned_field_values, proven.field_values) as field_values,
    coalesce(recorded.provenance_evidence_json, proven.evidence) as evidence
from {{ ref('lead_mappings') }} as mappings
left join {{ source('ledger', 'noco_source_baseline') }} as recorded
    on mappings.mapping_id = recorded.mapping_id and recorded.superseded_at is null
left join {{ ref('int_baselines_new') }} as proven on mappings.noco_record_id = proven.noco_record_id
where mappings.has_lead
