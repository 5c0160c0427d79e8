-- The group's rows that are in no open sample, each with the attempt that a new sample would be for it.
with members as (
{% include 'in_group.sql' %}
),

-- No join: the planner takes a part of a group for a row or two, and would loop over all samples for each.
subjects as (
    select subject collate "C" as subject, id, 0 as attempt, false as is_open
    from members
    where can_be_sampled
    union all
    select
        subject, null as id, attempt,
        sample.id not in (select sample_id from ledger.sample_event where event <> 'recounted') as is_open
    from ledger.sample
    inner join ledger.sample_member on sample.id = sample_id
    where kind = :kind
),

free as (
    select min(id) as id, max(attempt) + 1 as attempt
    from subjects
    group by subject
    having count(id) > 0 and not bool_or(is_open)
)

-- A few rows that had more samples than most would make all the others prove more, so they wait.
select id, attempt from free
where attempt <= (select mode() within group (order by attempt) from free as others)
order by id limit :limit
