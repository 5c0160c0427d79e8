-- A plan's run id is random, so the seal tells this row from any other sidecar's row with the same id.
select action.*, left(md5(plan.run_id || action.id), 8) as seal, plan.kind as plan_kind,
    coalesce(decision.id, 0) as seen, decision.decision, decision.decided_by, decision.decided_at,
    case when state.outcome in ('skipped', 'failed') then (
        select array[reason, detail_json ->> 'why'] from ledger.write_journal
        where action_id = action.id order by id desc limit 1
    ) end as setback,
    state.outcome = 'skipped' as is_skipped,
    case
        when state.outcome = 'intent' then 'sent'
        when state.outcome = 'applied' and state.decision = 'rejected' then 'undone'
        when state.outcome = 'applied' then 'applied'
        when state.outcome = 'outdated' and (state.decision is distinct from 'rejected') then 'outdated'
        when state.decision = 'approved' then coalesce(state.outcome, 'approved')
        else coalesce(state.decision, 'undecided')
    end as status
from ledger.action
inner join ledger.plan on action.plan_id = plan.id
inner join ledger.action_state as state on action.id = state.action_id
left join lateral (
    select * from ledger.action_decision
    where id = coalesce(state.decision_id, (
        select max(id) from ledger.action_decision as earlier where action_id = action.id and decision = 'withdrawn'
    ))
    order by id limit 1
) as decision on true
where {% if by_id %}action.id = any(:ids){% else %}action.plan_id = :plan_id{% endif %}
order by action.id
