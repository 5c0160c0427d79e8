select
    noco_record_id as lead, osm_type || '/' || osm_id as object, substr(adoption_rule, 6)::integer as rank,
    evidence_json #>> '{lead,source}' as source, evidence_json -> 'matched_fields' as matched_fields
from ledger.noco_lead_mapping where starts_with(adoption_rule, 'rank_') order by noco_record_id
