-- An action is given as the newest plan has it.
select coalesce(covered.candidate_id, newest.id) as id
from (
    select * from ledger.sampled_decision where sample_id = :id
    order by candidate_id, action_decision_id limit :limit offset :start
) as covered
left join lateral (
    select twin.id
    from ledger.action_decision as said
    inner join ledger.action as decided on said.action_id = decided.id
    inner join ledger.action as twin on decided.fingerprint = twin.fingerprint
    inner join ledger.plan on twin.plan_id = plan.id
    where said.id = covered.action_decision_id
    order by plan.superseded_by_plan_id is null desc, twin.id = decided.id desc, twin.id desc limit 1
) as newest on true
order by id
