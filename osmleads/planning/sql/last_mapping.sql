-- A lead's newest mapping, active or not, and whether the lead could go back to its object.
select
    mapping.*,
    mapping.osm_type || '/' || mapping.osm_id as object,
    of_object.noco_record_id as object_lead,
    {{ shared }}.reattachment_obstacle(mapping.ended_reason, of_object.noco_record_id) as reattachment_obstacle
from ledger.noco_lead_mapping as mapping
left join ledger.noco_lead_mapping as of_object
    on of_object.active and mapping.osm_type = of_object.osm_type and mapping.osm_id = of_object.osm_id
where mapping.noco_record_id = :lead
order by mapping.id desc limit 1
