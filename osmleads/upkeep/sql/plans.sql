-- A region's plans, with their actions counted. A superseded plan matters only while one of its writes is unsettled.
select plan.id as plan_id, plan.kind, plan.created_at,
    case
        when superseded_by_plan_id is not null then 'superseded'
        when now() - created_at > :max_plan_age then 'too old'
        when rules_hash <> :rules_hash then 'made under other rules'
    end as obstacle,
    summary_json -> 'actions' as actions_by_kind,
    summary_json -> 'held' as held,
    counts.*
from ledger.plan, lateral (
    select
        count(*) as actions,
        count(*) filter (where decision is null and outcome is distinct from 'outdated') as undecided,
        count(*) filter (
            where decision is null and outcome is distinct from 'outdated'
                and fingerprint in (select fingerprint from ledger.suspicious_change)
        ) as suspicious,
        count(*) filter (where decision is distinct from 'rejected' and outcome = 'outdated') as outdated,
        count(*) filter (where decision = 'rejected' and outcome is distinct from 'applied') as rejected,
        count(*) filter (where decision = 'approved' and outcome is null) as to_apply,
        count(*) filter (where outcome = 'applied') as applied,
        count(*) filter (where decision = 'approved' and outcome = 'skipped') as skipped,
        count(*) filter (where decision = 'approved' and outcome = 'failed') as failed,
        count(*) filter (where outcome = 'intent') as unsettled
    from ledger.action_state where plan_id = plan.id
) as counts
where region_id = :region and (superseded_by_plan_id is null or plan.id = any(:unsettled_plans))
order by plan.id
