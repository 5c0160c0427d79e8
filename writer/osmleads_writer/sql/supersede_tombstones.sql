with batch as materialized ({% include 'batch.sql' %})

update ledger.osm_lead_tombstone
set superseded_at = now(), superseded_reason = 'restored as lead ' || row_id, superseded_by = :run_id
from batch
where noco_table_id = :table and previous_noco_record_id = batch.noco_record_id and superseded_at is null
