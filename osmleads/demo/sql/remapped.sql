select
    new.noco_record_id as lead, old.osm_type || '/' || old.osm_id as from_object,
    new.osm_type || '/' || new.osm_id as object, new.evidence_json -> 'reasons' as reasons
from ledger.noco_lead_mapping as old
inner join ledger.noco_lead_mapping as new on old.superseded_by_mapping_id = new.id
order by new.id
