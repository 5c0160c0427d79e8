select
    action.id, action.plan_id, action.kind, action.noco_record_id, action.values_after as values,
    exists(select from ledger.write_journal where action_id = action.id and reason = :not_written) as was_in_doubt
from ledger.action
