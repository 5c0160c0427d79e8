-- A new link like the lead's last one, if a person detached that and the lead has had no mapping since.
insert into ledger.duplicate_link (
    noco_table_id, noco_record_id, duplicate_of, osm_type, osm_id, link_rule, confidence, evidence_json, linked_by
)
select noco_table_id, noco_record_id, duplicate_of, osm_type, osm_id, 'reattached', confidence, evidence_json, :by
from (select * from ledger.duplicate_link where noco_record_id = :lead order by id desc limit 1) as link
where ended_reason = 'detached' and not exists (
    select from ledger.noco_lead_mapping where noco_record_id = :lead and first_mapped_at > link.ended_at
)
returning duplicate_of, osm_type || '/' || osm_id as object
