insert into ledger.write_journal (action_id, event, noco_record_id, reason)
select state.action_id, 'skipped', state.noco_record_id, :reason
from ledger.action_state as state
inner join ledger.action_decision as approval on state.decision_id = approval.id
where plan_id = :plan and outcome is null and num_nonnulls(carried_from_decision_id, standing_approval_id) > 0
    and exists (
        select from ledger.action as twin
        inner join ledger.write_journal on action_id = twin.id and event = 'applied'
        where twin.fingerprint = state.fingerprint and recorded_at > approval.decided_at
    )
