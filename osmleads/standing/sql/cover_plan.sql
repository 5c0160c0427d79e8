-- Approves what the standing approvals cover in one plan, and lets lapse what they cover no longer.
with actions as materialized (
    select
        link.id, content.kind, content.pattern, content.fingerprint, state.outcome, state.decision,
        said.id as decision_id, said.standing_approval_id is not null as is_standing,
        content.evidence_json ? 'needs_person'
        or content.fingerprint in (select fingerprint from ledger.suspicious_change)
        -- Where a person has taken a decision back, the next word is a person's too.
        or exists (
            select from ledger.action as twin
            inner join ledger.action_decision as word on twin.id = word.action_id and word.decision = 'withdrawn'
            where
                (twin.osm_id, twin.osm_type, twin.kind) = (content.osm_id, content.osm_type, content.kind)
                and (
                    select decision = 'withdrawn' and (made_in is distinct from 'first step undone')
                    from ledger.newest_decision(twin.fingerprint)
                )
        ) as needs_person
    from ledger.plan_action as link
    inner join ledger.action_content as content on link.content_id = content.id
    cross join lateral (select * from ledger.action_state where action_id = link.id limit 1) as state -- noqa: AM09
    left join ledger.action_decision as said on state.decision_id = said.id
    where link.plan_id = :plan_id and content.kind in ('create', 'refresh')
),

rejections as materialized (
    select kind, pattern, fingerprint, decided_at from ledger.rejection
    where kind in ('create', 'refresh') and undoes_action_id is null and not is_lifted
),

-- Each plan of the region that had one of these changes. `offset 0` keeps it a lookup, whatever the statistics say.
planned as materialized (
    select fingerprint, is_waiting, plan_id
    from (
        select fingerprint, true as is_waiting from actions where exists (select from rejections)
        union all
        select fingerprint, false as is_waiting from rejections
    ) as changes
    cross join lateral (
        select plan_id from ledger.action where action.fingerprint = changes.fingerprint offset 0  -- noqa: AM09
    ) as earlier
    where (select region_id = :region from ledger.plan where id = plan_id)
),

-- Rejections count for as long as anything waits that was planned with them.
unattended as materialized (
    select kind, pattern, fingerprint from actions
    where is_standing or decision is distinct from 'approved'
    union
    select kind, pattern, fingerprint from rejections
    where (fingerprint in (
        select fingerprint from planned
        where plan_id >= (select min(plan_id) from planned as backlog where is_waiting)
    )) is true
),

approvals as materialized (
    select
        *,
        region_ids is null
        and not exists (select from ledger.plan where region_id = :region and created_at <= given_at)
        and not exists (
            select from ledger.plan
            inner join ledger.action on plan.id = action.plan_id
            inner join ledger.action_decision as said on action.id = said.action_id
            where region_id = :region and said.decision = 'approved'
                and (select id = said.id from ledger.newest_decision(action.fingerprint))
        ) as is_region_new
    from ledger.standing_approval_in_force
    where region_ids is null or :region = any(region_ids)
),

-- An approval's cap holds for every change that it names, also beside one that another approval names.
naming as materialized (
    select
        kind, pattern, approvals.id as approval_id, cap, is_region_new,
        ledger.covers(names, kind, pattern) as is_whole
    from (select distinct kind, pattern from unattended) as patterns
    cross join approvals
    cross join coalesce(case kind when 'create' then create_patterns else refresh_patterns end) as names
    where exists (
        select from unnest(ledger.pattern_parts(kind, pattern)) as part where ledger.covers(names, kind, part)
    )
),

suspended as (
    select distinct kind, unnest(ledger.pattern_parts(kind, pattern)) as part
    from (
        select distinct kind, pattern from rejections
        where not exists (
            select from ledger.source_snapshot where id = :snapshot_id and downloaded_at > decided_at
        )
    ) as recent
),

covering as materialized (
    select
        kind, pattern, max(approval_id) filter (where not is_region_new) as approval_id,
        exists(
            select from suspended
            where suspended.kind = naming.kind and part = any(ledger.pattern_parts(naming.kind, pattern))
        ) as is_suspended
    from naming
    where is_whole
    group by kind, pattern
),

beyond_cap as materialized (
    select naming.approval_id, cap, count(*) as actions
    from unattended
    inner join covering using (kind, pattern)
    inner join naming using (kind, pattern)
    where covering.approval_id is not null
    group by naming.approval_id, cap
    having count(*) > cap
),

unsent as materialized (
    select
        actions.*, approval_id, is_suspended, covering.kind is not null and not needs_person as is_named,
        approval_id is not null and not (needs_person or is_suspended or exists (select from beyond_cap)) as is_covered
    from actions left join covering using (kind, pattern)
    where coalesce(outcome, '') not in ('intent', 'applied')
),

approved as (
    insert into ledger.action_decision (action_id, decision, decided_by, action_hash, standing_approval_id, note)
    select action.id, 'approved', given_by, ledger.action_hash(action), approval_id, 'standing approval ' || approval_id
    from unsent
    inner join approvals on approval_id = approvals.id
    inner join ledger.action on unsent.id = action.id
    where is_covered and decision is null and outcome is null
    order by action.id
    returning action_id
),

lapsed as (
    insert into ledger.lapsed_decision (decision_id)
    select decision_id from unsent where is_standing and not is_covered
)

select
    (select count(*) from approved) as approved,
    array(select to_jsonb(beyond_cap) from beyond_cap order by approval_id) as beyond_cap,
    count(*) filter (where approval_id is null) as in_new_region,
    count(*) filter (where approval_id is not null and is_suspended) as suspended
from unsent
where is_named and (decision is null or is_standing)
