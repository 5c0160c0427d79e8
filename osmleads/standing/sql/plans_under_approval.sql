-- The plans that could still write, on a standing approval alone, a change that shares a part with these patterns.
select id, region_id, source_snapshot_id from ledger.plan
where superseded_by_plan_id is null and id in (
    select plan_id from (
        select distinct action.plan_id, action.kind, action.pattern
        from ledger.action_decision as said
        inner join ledger.action on said.action_id = action.id
        where
            said.standing_approval_id is not null and said.decided_at > now() - :max_age
            and (:lapsed_too or not exists (select from ledger.lapsed_decision where decision_id = said.id))
            and not exists (select from ledger.write_journal where action_id = action.id and event = 'applied')
    ) as unsent
    where exists (
        select from unnest(:patterns::text[]) as given
        where ledger.pattern_parts(kind, given) && ledger.pattern_parts(kind, pattern)
    )
)
order by id
