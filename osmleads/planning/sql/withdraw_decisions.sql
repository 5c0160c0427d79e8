-- Takes decisions back that still stand and were not sent. What one of them overruled stands again: unless that is to
-- be `exactly` the decision before it, one's own earlier ones go too.
with recursive standing as materialized (
    select
        decision.id as given_id, action.fingerprint, coalesce(newest.id, decision.id) as id,
        decision.decided_by, decision.standing_approval_id, decision.decision, action.pattern
    from ledger.action_decision as decision
    inner join ledger.action on decision.action_id = action.id
    left join lateral ledger.newest_decision(action.fingerprint) as newest on decision.standing_approval_id is null
    where
        decision.id = any(:ids::bigint[])
        and case
            when decision.decision = 'withdrawn' then :exactly and newest.decision = 'withdrawn'
            else decision.standing_approval_id is not null
                or newest.id in (decision.id, decision.carried_from_decision_id)
        end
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
),

steps_back as (
    select distinct fingerprint, decided_by as taker, id, 0 as steps from standing
    where standing_approval_id is null
    union all
    select steps_back.fingerprint, taker, earlier.id, steps + 1
    from steps_back
    inner join ledger.action_decision as later using (id)
    cross join lateral (
        select said.id from ledger.action as twin
        inner join ledger.action_decision as said on twin.id = said.action_id
        where
            twin.fingerprint = steps_back.fingerprint and said.id < coalesce(later.restores_decision_id, later.id)
            and num_nonnulls(said.standing_approval_id, said.carried_from_decision_id) = 0
            -- One taking back has a row for each action.
            and (said.decision, later.decision) <> ('withdrawn', 'withdrawn')
        order by said.id desc limit 1
    ) as earlier
    where steps = 0 or (not :exactly and later.decided_by = taker and later.decision <> 'withdrawn')
),

overruled as materialized (
    select distinct on (fingerprint)
        fingerprint, said.*, coalesce(said.restores_decision_id, said.id) as original_id,
        case said.decision
            when 'withdrawn' then false
            when 'rejected' then :exactly or said.decided_by <> taker
            -- An approval is used up once its change is written.
            else (:exactly or said.decided_by <> taker) and not exists (
                select from ledger.action as twin
                inner join ledger.write_journal on twin.id = write_journal.action_id and event = 'applied'
                where twin.fingerprint = steps_back.fingerprint and recorded_at > said.decided_at
            )
        end as stands_again
    from steps_back inner join ledger.action_decision as said using (id)
    where steps > 0
    order by fingerprint asc, steps desc
),

-- A decision holds for its fingerprint, so it is withdrawn from each action that has it or a copy of it.
recorded as (
    insert into ledger.action_decision (
        action_id, decision, decided_by, decided_at, action_hash, made_in, note, restores_decision_id
    )
    select action_id, decision, decided_by, decided_at, action_hash, made_in, note, restores_decision_id from (
        select
            twin.id as action_id, 'withdrawn' as decision, :by::text as decided_by, now() as decided_at,
            own.action_hash, null as made_in, null as note,
            case when overruled.decision = 'withdrawn' then overruled.original_id end as restores_decision_id
        from (select distinct fingerprint from standing) as changes
        inner join ledger.action as twin using (fingerprint)
        left join overruled using (fingerprint)
        cross join lateral (
            select * from ledger.action_decision where action_id = twin.id order by id desc limit 1
        ) as own
        where own.decision <> 'withdrawn'
            and not exists (select from ledger.write_journal where action_id = twin.id and event = 'applied')
        union all
        select action_id, decision, decided_by, decided_at, action_hash, made_in, note, original_id
        from overruled where stands_again
    ) as decisions
    order by decision <> 'withdrawn', action_id
)

select
    array(select given_id from standing) as withdrawn,
    array(
        select distinct pattern from standing
        where decision = 'rejected'
            or fingerprint in (select fingerprint from overruled where stands_again and decision = 'rejected')
    ) as patterns_of_rejections,
    array(select fingerprint from overruled where stands_again and decision = 'approved') as approved_again
