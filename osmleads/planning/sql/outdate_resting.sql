with resting as (
{% include 'resting_actions.sql' %}
)

insert into ledger.outdated_action (action_id, cause, outdated_by)
select action_id, 'answer_withdrawn', :by from resting
where is_current and not exists (
    select from ledger.write_journal where action_id = resting.action_id and event = 'applied'
)
on conflict do nothing
