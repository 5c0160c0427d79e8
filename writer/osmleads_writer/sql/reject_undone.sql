with batch as materialized ({% include 'batch.sql' %})

insert into ledger.action_decision (action_id, decision, decided_by, action_hash, note)
select undone.id, 'rejected', state.decided_by, ledger.action_hash(undone), 'undone by action ' || batch.id
from batch
inner join ledger.action as undone on batch.undoes_action_id = undone.id
inner join ledger.action_state as state on batch.id = state.action_id
-- The rest of that refresh stands.
where not batch.evidence_json ? 'puts_back'
