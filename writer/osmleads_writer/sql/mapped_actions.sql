select action.*, mapping.id as mapping_id
from ledger.noco_lead_mapping as mapping
inner join ledger.action on action.id = (mapping.evidence_json ->> 'action_id')::bigint
where mapping.id = any(:mappings)
