with regional as (
    select
        kind, purpose, is_finding, region_id, sum(total)::bigint as total, sum(suggested)::bigint as suggested,
        bool_or(can_be_sampled) as can_be_sampled
    from ledger.row_count
    where state = 'open'
    group by kind, purpose, is_finding, region_id
),

spread as (
    select kind, purpose, is_finding, jsonb_object_agg(region_id, total) as rows_by_region
    from regional
    where region_id = coalesce(:region, region_id)
    group by kind, purpose, is_finding
)

select kind, purpose, is_finding, total, suggested, can_be_sampled, rows_by_region
from regional
inner join spread using (kind, purpose, is_finding)
where region_id is not distinct from :region
order by total desc, kind asc, purpose asc, is_finding asc
