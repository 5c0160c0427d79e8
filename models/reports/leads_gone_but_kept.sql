select
    noco_record_id,
    leads.region,
    leads.name,
    leads.category,
    leads.city,
    leads.gone_reason,
    standings.kept_because
from {{ ref('lead_status') }} as leads
inner join {{ source('ledger', 'lead_standing') }} as standings using (noco_record_id)
where leads.gone_reason is not null
