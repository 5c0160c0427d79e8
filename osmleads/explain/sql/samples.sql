-- The samples that covered a decision on the lead or object, as they stood when they did.
with covered as (
    select sample_id, candidate_id, action_decision_id from ledger.sampled_decision
    where candidate_id = any(array(
        select id from ledger.adoption_candidate
        where noco_record_id = :lead or (candidate_osm_id = :osm_id and candidate_osm_type = :osm_type)
    )) or action_decision_id = any(array(
        select decision.id from ledger.action
        inner join ledger.action_decision as decision on action.id = decision.action_id
        where noco_record_id = :lead or (osm_type = :osm_type and osm_id = :osm_id)
    ))
)

select covered.*, sample.tolerance, decided.answers, decided.wrong_answers, decided.members, decided.bound
from covered
inner join ledger.sample on covered.sample_id = sample.id
inner join ledger.sample_event as decided on sample.id = decided.sample_id and decided.event = 'decided'
order by covered.sample_id
