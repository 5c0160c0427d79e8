select
    id as mapping_id,
    noco_record_id,
    osm_type::text as osm_type,
    osm_id,
    adoption_outcome,
    adoption_rule,
    confidence,
    evidence_json,
    active,
    superseded_by_mapping_id,
    ended_reason
from {{ source('ledger', 'noco_lead_mapping') }}
