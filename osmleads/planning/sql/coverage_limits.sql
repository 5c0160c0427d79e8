-- What keeps a region's OSM leads from being kept current, the commonest first.
select
    limited_by as rule, count(*) as leads, remedy,
    concat_ws(', mostly ', reason, mode() within group (order by unnamed_user)) as reason
from {{ schema }}.lead_standings
left join {{ shared }}.coverage_limits on rule = limited_by
where is_counted and limited_by is not null
group by limited_by, coverage_limits.reason, remedy order by leads desc, limited_by collate "C"
