select
    step ->> 'kind' as kind, lead_id as noco_record_id, osm_type, osm_id,
    step -> 'values_before' as values_before, step -> 'values_after' as values_after,
    reversal.reasons, reversal.evidence_json, reversal.fingerprint, id as undoes_action_id
from undo_steps
cross join lateral undo_action(
    id, step, record, relationships, mapping_id, adoption_outcome, baseline_id
) as reversal
where step ? 'kind'
