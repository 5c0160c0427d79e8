with verdicts as (
{% include 'verdicts.sql' %}
),

counted as (
    select
        count(is_right) as answers,
        count(*) filter (where is_right is not null and not (is_right and stands)) as wrong,
        coalesce(max(position) filter (where is_right is not null), 0) as drawn,
        max(current_id) filter (where is_right is null) as shown_id,
        max(row_id) filter (where is_right is null) as first_shown_id
    from verdicts
)

select
    sample.id, kind, group_json, decision, tolerance, attempt, size, drawn_by, drawn, shown_id, first_shown_id,
    counted.answers,
    to_char(drawn_at at time zone 'UTC', 'YYYY-MM-DD') as drawn_on,
    nullif(newest.event, 'recounted') as ending,
    coalesce(newest.members, size) as members,
    -- A sample that has ended shows what it showed then.
    case when newest.event <> 'recounted' then newest.wrong_answers else counted.wrong end as wrong
from ledger.sample
cross join counted
left join lateral (
    select * from ledger.sample_event where sample_id = sample.id order by id desc limit 1
) as newest on true
where sample.id = :id
