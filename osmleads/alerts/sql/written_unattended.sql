-- What standing approvals have written since the last digest, or in the last day, by plan and pattern.
select plan.id as plan_id, plan.region_id as region, action.kind, action.pattern, count(*) as written
from ledger.action_decision as said
inner join ledger.write_journal using (action_id)
inner join ledger.action on said.action_id = action.id
inner join ledger.plan on action.plan_id = plan.id
where
    said.standing_approval_id is not null and event = 'applied'
    and recorded_at > least(
        now() - interval '1 day',
        coalesce((select max(sent_at) from ledger.sent_digest), now() - make_interval(days => :days))
    )
    and not exists (
        select from ledger.action_decision as later where later.action_id = said.action_id and later.id > said.id
    )
group by plan.id, action.kind, action.pattern
order by plan.id asc, written desc, action.pattern asc
