{% include 'actions.sql' %}
where id = any(:ids) and (
    select decision = 'approved' and decided_hash = ledger.action_hash(action)
    from ledger.action_state where action_id = action.id
) and not exists (
    select from ledger.write_journal where action_id = action.id and event = 'applied'
) and not exists (
    select from ledger.outdated_action where action_id = action.id
)
order by id
