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
            twin.fingerprint = steps_back.fingerprint
            and num_nonnulls(said.standing_approval_id, said.carried_from_decision_id) = 0
            and case
                when :exactly and later.takes_back_decision_id is not null then said.id = later.takes_back_decision_id
                else said.id < coalesce(later.restores_decision_id, later.id)
                    and (said.decision, later.decision) <> ('withdrawn', 'withdrawn')
            end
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
            -- An approval is used up once its change is written, and one that has lapsed stays so.
            else (:exactly or said.decided_by <> taker) and not exists (
                select from ledger.lapsed_decision where decision_id = said.id
            ) and not exists (
                select from ledger.action as twin
                inner join ledger.write_journal on twin.id = write_journal.action_id and event = 'applied'
                where twin.fingerprint = steps_back.fingerprint and recorded_at > said.decided_at
            )
        end as stands_again
    from steps_back inner join ledger.action_decision as said using (id)
    where steps > 0
    order by fingerprint asc, steps desc
),

changes as (
    select distinct
        fingerprint,
        case when :exactly then overruled.takes_back_decision_id else standing.id end as takes_back_decision_id
    from standing left join overruled using (fingerprint)
),

-- A decision holds for its fingerprint, so it is withdrawn from each action that has it, or that a page can show.
recorded as (
    insert into ledger.action_decision (
        action_id, decision, decided_by, decided_at, action_hash, made_in, note, restores_decision_id,
        takes_back_decision_id
    )
    select * from (
        select
            twin.id as action_id, 'withdrawn' as decision, :by::text as decided_by, now() as decided_at,
            coalesce(own.action_hash, '') as action_hash,
            -- It is then as if nobody had touched it, so a standing approval can cover it.
            case
                when overruled.decision = 'withdrawn' then overruled.made_in
                when :exactly and overruled.id is null then 'first step undone'
            end as made_in,
            null as note,
            case when overruled.decision = 'withdrawn' then overruled.original_id end as restores_decision_id,
            changes.takes_back_decision_id
        from changes
        inner join ledger.action as twin using (fingerprint)
        left join overruled using (fingerprint)
        left join lateral (
            select * from ledger.action_decision where action_id = twin.id order by id desc limit 1
        ) as own on true
        where
            coalesce(own.decision <> 'withdrawn', false)
            or (select superseded_by_plan_id is null from ledger.plan where id = twin.plan_id)
        union all
        select
            action_id, decision, decided_by, decided_at, action_hash, made_in, note, original_id,
            changes.takes_back_decision_id
        from overruled inner join changes using (fingerprint)
        where stands_again
    ) as decisions
    where decision <> 'withdrawn' or not exists (
        select from ledger.write_journal where action_id = decisions.action_id and event = 'applied'
    )
    order by decision <> 'withdrawn', action_id
    returning id, decision, restores_decision_id
),

sampled_again as (
    insert into ledger.sampled_decision (sample_id, action_decision_id)
    select sample_id, recorded.id
    from recorded inner join ledger.sampled_decision on restores_decision_id = action_decision_id
)

select
    array(select given_id from standing) as withdrawn,
    array(
        select distinct pattern from standing
        where :exactly or decision = 'rejected'
            or fingerprint in (select fingerprint from overruled where stands_again and decision = 'rejected')
    ) as patterns_to_cover,
    array(select fingerprint from overruled where stands_again and decision = 'approved') as approved_again
