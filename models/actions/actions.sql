with proposed as not materialized (
    select * from ({{ drafted_actions() }}) as drafts
    where holds = '{}'
)

select kind, noco_record_id, osm_type, osm_id, values_before, values_after, reasons, evidence_json, fingerprint
from proposed
-- A lead that is gone is marked closed only where it is not deleted.
where
    kind <> 'refresh'
    or noco_record_id not in (select deletes.noco_record_id from proposed as deletes where deletes.kind = 'delete')
