with verdicts as (
{% include 'verdicts.sql' %}
)

update ledger.sample_showing
set is_right = (select stands from verdicts where is_right is null), answered_by = :by, answered_at = now()
where sample_id = :id and is_right is null
