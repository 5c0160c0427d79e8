-- A row for each region, and one without a region for all together.
select
    region_id, sum(total)::bigint as total, sum(suggested)::bigint as suggested,
    bool_or(can_be_sampled) as can_be_sampled
from ledger.row_count
where state = 'open' and kind = :kind and is_finding = :is_finding and (purpose = :purpose or :purpose::text is null)
group by region_id
