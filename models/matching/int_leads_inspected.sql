{{ config(materialized='view') }}

-- Recording an adoption gives it an id, which must not rewrite the lead's wide row. Few queries pay for the join.
select
    leads.*,
    listed.mapping_id
from {{ ref('int_leads_read') }} as leads
left join {{ ref('int_leads_listed') }} as listed using (noco_record_id)
