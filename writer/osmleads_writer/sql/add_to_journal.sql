-- A skip that is already the action's state is not said again.
with batch as materialized ({% include 'batch.sql' %})

insert into ledger.write_journal
    (action_id, event, noco_record_id, reason, record_json, detail_json)
select id, :event, coalesce(row_id, noco_record_id), :reasons ->> id::text, record, detail
from batch
where :event <> 'skipped' or not exists (
    select from ledger.action_state
    where action_id = batch.id and outcome = 'skipped'
        and outcome_reason = :reasons ->> batch.id::text
)
order by id
