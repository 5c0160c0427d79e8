-- A row for each region, and one without a region for the whole.
with members as (
{% include 'in_group.sql' %}
)

select
    region_id,
    case when region_id is null then count(distinct id) else count(*) end as total,
    count(distinct id) filter (where is_suggested) as suggested,
    coalesce(bool_or(can_be_sampled), false) as can_be_sampled
from members
group by rollup (region_id)
