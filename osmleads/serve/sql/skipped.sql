-- Why `apply` left out approved actions of the current plans.
select outcome_reason as reason, count(*) as total, array_agg(distinct plan_id) as plans
from (select distinct action_id from ledger.write_journal where event in ('skipped', 'failed')) as tried
cross join lateral (
    select * from ledger.action_state where action_id = tried.action_id offset 0  -- noqa: AM09
) as state
where
    outcome in ('skipped', 'failed') and decision = 'approved'
    and plan_id in (
        select id from ledger.plan where superseded_by_plan_id is null and region_id = any(:regions::text[])
    )
group by outcome_reason
order by total desc, reason asc
