select id from ledger.plan
where superseded_by_plan_id is null and not summary_json ? 'puts_back' and exists (
    select from ledger.action_state
    where plan_id = plan.id and decision = 'approved'
        and coalesce(outcome, 'failed') in ('failed', 'intent')
) and (now() - created_at <= :max_age or plan.region_id not in (select region_id from ledger.retired_region))
order by not exists (
    select from ledger.action inner join ledger.action_decision on action_id = action.id
    where plan_id = plan.id and carried_from_decision_id is null
), id
