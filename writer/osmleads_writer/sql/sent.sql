-- The batch, with the row and the detail that were journalled before the write.
with batch as materialized ({% include 'batch.sql' %})

select batch.*, intent.record_json as checked, intent.detail_json as intent
from batch
cross join lateral (
    select * from ledger.write_journal
    where action_id = batch.id and event = 'intent'
    order by id desc limit 1
) as intent
