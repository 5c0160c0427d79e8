select noco_record_id, min(noco_record_id) over (partition by pattern) as example_id
from {{ ref('int_leads_marked') }}
