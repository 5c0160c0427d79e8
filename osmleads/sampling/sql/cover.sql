{% if of_actions %}
insert into ledger.sampled_decision (sample_id, action_decision_id)
select :id, id from ledger.action_decision
where id > coalesce(:mark::bigint, 0) and carried_from_decision_id is null
{% else %}
insert into ledger.sampled_decision (sample_id, candidate_id)
select :id, unnest(:ids::bigint[])
{% endif %}
