-- For each part of the group, its rows that are in no open sample, and the attempt that a new sample would be for each.
with members as (
{% include 'in_group.sql' %}
),

-- No join: the planner takes a part of a group for a row or two, and would loop over all samples for each.
subjects as (
    select
        subject collate "C" as subject, id,
        {% if by == 'score' %}
        (:parts::numeric[])[width_bucket(score, :parts::numeric[])]::float8
        {% else %}
        {{ column }}
        {% endif %} as part,
        0 as attempt, false as is_open
    from members
    where can_be_sampled
    union all
    select
        subject, null as id, null as part, attempt,
        sample.id <> coalesce(:giving_up::bigint, 0)
        and sample.id not in (select sample_id from ledger.sample_event where event <> 'recounted') as is_open
    from ledger.sample
    inner join ledger.sample_member on sample.id = sample_id
    where kind = :kind
),

weighed as (
    select subject, part, id, max(attempt) over same + 1 as attempt, bool_or(is_open) over same as is_open
    from subjects
    window same as (partition by subject)
),

free as (
    select part, min(id) as id, max(attempt) as attempt
    from weighed
    where part is not null and not is_open
    group by subject, part
),

parts as (
    select part, array_agg(id) as ids, array_agg(attempt) as attempts, mode() within group (order by attempt) as usual
    from free
    group by part
)

-- A few rows that had more samples than most would make all the others prove more, so they wait.
select parts.part, kept.ids, kept.attempts
from parts
cross join lateral (
    select array_agg(id) as ids, array_agg(attempt) as attempts
    from (
        select * from unnest(parts.ids, parts.attempts) as member (id, attempt)
        where attempt <= parts.usual order by id limit :limit
    ) as chosen
) as kept
