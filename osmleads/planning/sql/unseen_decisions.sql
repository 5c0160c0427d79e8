-- The decisions that a file would overturn without having shown them.
select weighed.action_id, action.kind, action.evidence_json ->> 'name' as name, later.decision,
    later.decided_by, later.decided_at, coalesce(' (' || later.note || ')', '') as note,
    count(*) over () as total
from weighed
inner join ledger.action on weighed.action_id = action.id
inner join ledger.action_decision as later on weighed.unseen_decision_id = later.id
order by weighed.action_id limit :limit
