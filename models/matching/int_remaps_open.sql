select distinct mappings.osm_type, mappings.osm_id
from {{ ref('candidates') }} as candidates
inner join {{ ref('lead_mappings') }} as mappings using (noco_record_id)
where candidates.kind in ('remap', 'duplicate') and candidates.holds_lead
