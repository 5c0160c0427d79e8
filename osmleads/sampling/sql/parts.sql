with members as (
{% include 'in_group.sql' %}
),

parted as (
    select
        region_id, score, can_be_sampled,
        {% if by == 'score' %}
        ceil(cume_dist() over (order by score) * {{ score_parts }}) as part
        {% else %}
        {{ 'region_id' if by == 'region' else by }} as part
        {% endif %}
    from members
    where {{ 'region_id' if by == 'region' else by }} is not null
),

regional as (
    select
        part, region_id, count(*) as total, min(score) as min_score, max(score) as max_score,
        bool_or(can_be_sampled) as can_be_sampled
    from parted
    group by part, region_id
)

select
    part, sum(total)::bigint as total, jsonb_object_agg(region_id, total) as rows_by_region,
    min(min_score)::float8 as min_score, max(max_score)::float8 as max_score,
    bool_or(can_be_sampled) as can_be_sampled
from regional
group by part
order by {{ 'part' if by == 'score' else 'total' }} desc, part asc
