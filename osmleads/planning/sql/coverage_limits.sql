-- What keeps a region's OSM leads from being kept current, the commonest first.
with limits as (
    select
        limited_by,
        count(*) as leads,
        mode() within group (order by unnamed_user) as unnamed_user,
        min(created_at)::date >= (
            select min(data_time)::date from ledger.source_snapshot
            where region_id = :region and completeness_status = 'complete'
        ) as has_old_extracts
    from {{ schema }}.lead_standings
    inner join {{ schema }}.region_leads using (noco_record_id)
    where is_counted and limited_by is not null
    group by limited_by
)

select
    limits.limited_by as rule,
    limits.leads,
    coalesce(later.remedy, usual.remedy) as remedy,
    concat_ws(', mostly ', usual.reason, limits.unnamed_user) as reason
from limits
left join {{ shared }}.coverage_limits as usual on limits.limited_by = usual.rule
left join {{ shared }}.coverage_limits as later
    on limits.has_old_extracts and later.rule = limits.limited_by || ' with old extracts'
order by limits.leads desc, limits.limited_by collate "C" asc
