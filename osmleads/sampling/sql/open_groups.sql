with regional as (
    select kind, pattern, is_finding, region_id, count(*) as total, bool_or(can_be_sampled) as can_be_sampled
    from ledger.open_row
    where region_id = :region or :region::text is null
    group by kind, pattern, is_finding, region_id
)

select
    kind, pattern, is_finding, sum(total)::bigint as total, jsonb_object_agg(region_id, total) as rows_by_region,
    bool_or(can_be_sampled) as can_be_sampled
from regional
group by kind, pattern, is_finding
order by total desc, kind asc, pattern asc, is_finding asc
