select noco_record_id as lead, osm_type || '/' || osm_id as object, (
    select successor.noco_record_id from ledger.noco_lead_mapping as successor
    where (successor.osm_type, successor.osm_id) = (old.osm_type, old.osm_id) and successor.active
) as new_lead
from ledger.noco_lead_mapping as old where ended_reason = 'replaced' order by id
