with members as (
{% include 'in_group.sql' %}
),

parted as (
    select
        id, score,
        {% if by == 'score' %}
        -- Equal scores go where their middle one falls, so the lowest and the highest are never in one part.
        ceil(
            (cume_dist() over by_score + (rank() over by_score - 1.0) / count(*) over ()) / 2 * {{ score_parts }}
        ) as part
        {% else %}
        {{ column }} as part
        {% endif %}
    from members
    where {{ column }} is not null
    window by_score as (order by score)
)

select part, count(distinct id) as total, min(score)::float8 as min_score, max(score)::float8 as max_score
from parted
group by part
order by {{ 'part' if by == 'score' else 'total' }} desc, part asc
