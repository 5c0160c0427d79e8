select plan_id, sum(total)::bigint as deletes
from ledger.row_count
where state = 'accepted delete' and plan_id = any(:ids::bigint[])
group by plan_id
