select sum(cardinality(ids)) > :most * (select row_count from raw.lead_snapshot order by id desc limit 1)
from raw.search_pack where region_id is null
