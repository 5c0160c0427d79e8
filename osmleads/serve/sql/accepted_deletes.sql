-- Counted as `apply` counts them against its limit.
select plan_id, count(*) as deletes
from ledger.action
where
    plan_id = any(:ids::bigint[]) and kind = 'delete'
    and (
        select decision = 'approved' and (outcome is distinct from 'outdated') from ledger.action_state
        where action_id = action.id and exists (select from ledger.action_decision where action_id = action.id)
    )
group by plan_id
