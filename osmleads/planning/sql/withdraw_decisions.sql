-- A decision holds for its fingerprint, so it is withdrawn from each action that has it or a copy of it.
with standing as materialized (
    select distinct action.fingerprint
    from ledger.action_decision as decision
    inner join ledger.action on decision.action_id = action.id
    where
        decision.id = any(:ids::bigint[]) and decision.decision <> 'withdrawn'
        and (select id from ledger.newest_decision(action.fingerprint))
        in (decision.id, decision.carried_from_decision_id)
        and not exists (
            select from ledger.action as twin
            cross join lateral (
                select event, recorded_at from ledger.write_journal
                where action_id = twin.id order by id desc limit 1
            ) as journal
            where twin.fingerprint = action.fingerprint and (event = 'intent' or (
                event = 'applied' and (twin.id = action.id or journal.recorded_at > decision.decided_at)
            ))
        )
        -- Someone else's rejection would be lost with it.
        and true is distinct from (
            select earlier.decision = 'rejected' and earlier.decided_by <> :by from ledger.action as twin
            inner join ledger.action_decision as earlier on twin.id = earlier.action_id
            where twin.fingerprint = action.fingerprint and earlier.standing_approval_id is null
                and earlier.id < coalesce(decision.carried_from_decision_id, decision.id)
            order by earlier.id desc limit 1
        )
),

withdrawn as (
    insert into ledger.action_decision (action_id, decision, decided_by, action_hash)
    select twin.id, 'withdrawn', :by, own.action_hash
    from standing
    inner join ledger.action as twin on standing.fingerprint = twin.fingerprint
    cross join lateral (
        select * from ledger.action_decision where action_id = twin.id order by id desc limit 1
    ) as own
    where own.decision <> 'withdrawn'
        and not exists (select from ledger.write_journal where action_id = twin.id and event = 'applied')
    order by twin.id
)

select count(*) as withdrawn from standing
