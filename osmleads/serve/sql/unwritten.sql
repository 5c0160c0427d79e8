-- A page of the approved actions of current plans: those that `apply` skipped, or those that it will write.
select id
from (
    -- `action_state` is slow to ask, so it is asked only of these.
    select distinct action_id as id
    from ledger.action_decision
    where
        decision = 'approved' and action_id > :after
        and not exists (
            select from ledger.write_journal as journal
            where journal.action_id = action_decision.action_id and event = 'applied'
        )
    order by action_id offset 0
) as approved
where (
    select
        decision = 'approved' and (outcome is distinct from 'outdated')
        -- A write that failed is tried again, so it is in both lists.
        and case when :is_skipped then outcome in ('skipped', 'failed') else coalesce(outcome, '') <> 'skipped' end
    from ledger.action_state
    where action_id = approved.id and plan_id in (
        select id from ledger.plan
        where
            superseded_by_plan_id is null and (region_id = :region or :region::text is null)
            and region_id not in (select region_id from ledger.retired_region)
    )
)
order by id limit :limit
