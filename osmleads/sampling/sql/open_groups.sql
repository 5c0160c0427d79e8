with waiting as (
    select * from ledger.open_row where region_id = :region or :region::text is null
),

regional as (
    select kind, purpose, is_finding, region_id, count(*) as total
    from waiting
    where region_id <> all(yields_in)
    group by kind, purpose, is_finding, region_id
)

select
    kind, purpose, is_finding, count(distinct id) as total,
    count(distinct id) filter (where is_suggested) as suggested, bool_or(can_be_sampled) as can_be_sampled,
    (
        select jsonb_object_agg(region_id, total) from regional
        where (kind, purpose, is_finding) = (waiting.kind, waiting.purpose, waiting.is_finding)
    ) as rows_by_region
from waiting
where yields_in = '{}' or :region <> all(yields_in)
group by kind, purpose, is_finding
order by total desc, kind asc, purpose asc, is_finding asc
