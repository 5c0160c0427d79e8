-- Each action of `as_batch(findings)`, with its live `record` and its `detail`.
select action.*, given.detail, (given.row ->> 'id')::bigint as row_id, given.row as record
from jsonb_to_recordset(:batch::jsonb) as given (action_id bigint, "row" jsonb, detail jsonb)
inner join ledger.action on given.action_id = action.id
