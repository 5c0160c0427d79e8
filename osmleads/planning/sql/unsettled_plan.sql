-- The region's oldest plan with a write whose outcome is not known.
select min(plan.id)
from ledger.write_journal as intent
inner join ledger.action on intent.action_id = action.id
inner join ledger.plan on action.plan_id = plan.id
where intent.event = 'intent' and plan.region_id = :region and not exists (
    select from ledger.write_journal as later where later.action_id = intent.action_id and later.id > intent.id
)
