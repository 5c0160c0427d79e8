-- The same action in a plan that is not superseded, if there is one.
select twin.id, twin.plan_id
from ledger.action
inner join ledger.action as twin on action.fingerprint = twin.fingerprint
inner join ledger.plan on twin.plan_id = plan.id
where action.id = :id
order by plan.superseded_by_plan_id is null desc, twin.id = action.id desc, twin.id desc limit 1
