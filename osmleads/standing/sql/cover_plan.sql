-- Approves what the standing approvals cover in one plan, unless one of them would pass its cap.
with waiting as materialized (
    select action.id, action.kind, action.pattern
    from ledger.action
    where
        plan_id = :plan_id and kind in ('create', 'refresh') and exists (select from ledger.standing_approval_in_force)
        and (select decision is null and outcome is null from ledger.action_state where action_id = action.id)
        -- Where a person has said no to the object, or taken a yes back, the next word is a person's too.
        and not exists (
            select from ledger.action as twin
            inner join ledger.action_decision as said on twin.id = said.action_id and said.decision <> 'approved'
            where
                (twin.osm_id, twin.osm_type, twin.kind) = (action.osm_id, action.osm_type, action.kind)
                and (select decision <> 'approved' from ledger.newest_decision(twin.fingerprint))
        )
),

covering as materialized (
    select kind, pattern, max(approval.id) as approval_id
    from (select distinct kind, pattern from waiting) as patterns
    cross join ledger.standing_approval_in_force as approval
    where
        (region_ids is null or :region = any(region_ids))
        and ledger.covers(case kind when 'create' then create_patterns else refresh_patterns end, kind, pattern)
    group by kind, pattern
),

counted as materialized (
    select approval_id, cap, count(*) as actions
    from waiting
    inner join covering using (kind, pattern)
    inner join ledger.standing_approval on approval_id = standing_approval.id
    group by approval_id, cap
),

approved as (
    insert into ledger.action_decision (action_id, decision, decided_by, action_hash, standing_approval_id, note)
    select action.id, 'approved', given_by, ledger.action_hash(action), approval_id, 'standing approval ' || approval_id
    from waiting
    inner join covering using (kind, pattern)
    inner join ledger.standing_approval on approval_id = standing_approval.id
    inner join ledger.action on waiting.id = action.id
    where not exists (select from counted where actions > counted.cap)
    order by action.id
    returning action_id
)

select
    (select count(*) from approved) as approved,
    array(select to_jsonb(counted) from counted where actions > cap order by approval_id) as beyond_cap
