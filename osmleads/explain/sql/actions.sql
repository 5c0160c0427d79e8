select action.id, plan_id, plan.kind as plan_kind, plan.created_at, superseded_by_plan_id,
    action.kind, action.noco_record_id, osm_type, osm_id, values_before, values_after, reasons,
    evidence_json -> 'changed_fields' as changed_fields,
    evidence_json -> 'twin_of' as twin_of, evidence_json -> 'waive_staleness' = 'true' as waives_staleness,
    plan.created_at < now() - :max_plan_age as is_too_old,
    (select decision from ledger.action_state where action_id = action.id),
    (select outcome from ledger.action_state where action_id = action.id),
    (select outcome_reason from ledger.action_state where action_id = action.id)
from ledger.action inner join ledger.plan on plan.id = plan_id
where noco_record_id = :lead or (osm_type = :osm_type and osm_id = :osm_id) order by action.id
