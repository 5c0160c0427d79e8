-- Each row of the temporary table `choice` against what the ledger holds.
select
    choice.action_id,
    state.plan_id,
    state.fingerprint,
    choice.made_in,
    wanted,
    state.decision as standing,
    state.outcome,
    action.pattern,
    -- Several people may have said the same, and a file must have seen them all.
    case when last.decision <> wanted and last.id <> choice.seen then (
        select max(said.id)
        from ledger.action as decided
        inner join ledger.action as twin on decided.fingerprint = twin.fingerprint
        inner join ledger.action_decision as said on twin.id = said.action_id
        where
            decided.id = last.action_id and said.decision <> wanted and said.standing_approval_id is null
            and (said.id = last.id or (said.id > choice.seen and said.carried_from_decision_id is null))
            -- A sheet's copies cannot be put in order, so its owner may only change a yes into a no.
            and (said.made_in = choice.made_in and said.decided_by = :by and wanted = 'rejected') is not true
    ) end as unseen_decision_id,
    case
        when state.decision = wanted then null
        when state.outcome = 'intent' or (state.outcome = 'applied' and wanted = 'rejected') then state.plan_id
        when wanted = 'rejected' then (
            select min(twin.plan_id)
            from ledger.action as twin
            cross join lateral (
                select event, recorded_at from ledger.write_journal
                where action_id = twin.id order by id desc limit 1
            ) as journal
            where
                twin.osm_id = action.osm_id and twin.osm_type = action.osm_type and twin.kind = action.kind
                and (twin.fingerprint = action.fingerprint or (twin.kind in ('create', 'delete') and num_nonnulls(
                    twin.undoes_action_id, action.undoes_action_id
                ) = 0))
                and (journal.event = 'intent' or (journal.event = 'applied' and journal.recorded_at > :planned_at))
        )
    end as sent_by,
    -- A repeated no is recorded too, so that a file which saw only the first cannot overturn the second.
    -- A person's yes is recorded over a standing one, and outlasts it.
    (state.decision is distinct from wanted) or (
        last.standing_approval_id is not null and coalesce(state.outcome, '') not in ('intent', 'applied')
    ) or (
        wanted = 'rejected' and state.outcome is distinct from 'applied'
        and (choice.seen is null or (last.made_in, last.decided_by) is distinct from (choice.made_in, :by))
    ) as is_news
from choice
cross join lateral (select case when choice.is_approved then 'approved' else 'rejected' end as wanted) as worded
left join ledger.action on choice.action_id = action.id
left join lateral (
    select * from ledger.action_state where action_id = choice.action_id limit 1 -- noqa: AM09
) as state on true
-- No approval is carried back to a superseded plan, whose files must not overturn one all the same.
left join lateral (
    select * from ledger.action_decision
    where id = coalesce(state.decision_id, greatest(
        (
            select id from ledger.newest_decision(state.fingerprint)
            where decision = 'approved' and decided_at > :planned_at
        ),
        (
            select max(id) from ledger.action_decision as earlier
            where action_id = choice.action_id and decision = 'withdrawn'
        )
    ))
    order by id limit 1
) as last on true
