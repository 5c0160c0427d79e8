with resting as (
{% include 'resting_actions.sql' %}
)

select candidate_id, max(plan_id) as plan_id from resting
where is_written
group by candidate_id
