select array_agg(action.id) as ids
from (
    select max(id) as id from ledger.write_journal as entries group by action_id
    having max(id) = max(id) filter (where event = 'intent')
) as last_rows
inner join ledger.write_journal using (id)
inner join ledger.action on write_journal.action_id = action.id
group by action.plan_id, action.kind order by action.plan_id, action.kind
