-- Each region that is in use: its data, its current plans, and what was decided and applied there.
with regions as (
    select region_id from ledger.source_snapshot where is_in_sequence
    union
    select region_id from ledger.plan
    union
    select unnest(:regions::text[])
),

written as (
    select plan_id, count(*) as applied, max(recorded_at) as applied_at
    from ledger.write_journal
    inner join ledger.action on action_id = action.id
    where event = 'applied'
    group by plan_id
),

-- `action_state` is slow to ask, so it is asked only where an action of the object was ever rejected.
approved as (
    select plan_id, count(*) as to_apply, count(*) filter (where kind = 'delete') as deletes_to_apply
    from ledger.action_decision as own
    inner join ledger.action on own.action_id = action.id
    where
        own.decision = 'approved'
        and (standing_approval_id is null or standing_approval_id in (select id from ledger.standing_approval_in_force))
        and not exists (select from ledger.lapsed_decision where decision_id = own.id)
        and not exists (select from ledger.outdated_action where action_id = own.action_id)
        and plan_id in (select id from ledger.plan where superseded_by_plan_id is null)
        and not exists (
            select from ledger.action_decision as later where later.action_id = own.action_id and later.id > own.id
        )
        and not exists (
            select from ledger.write_journal where action_id = own.action_id and event in ('applied', 'skipped')
        )
        and not exists (
            select from ledger.action as twin
            inner join ledger.action_decision as said on twin.id = said.action_id and said.decision = 'rejected'
            where
                twin.osm_id = action.osm_id
                and (select decision = 'rejected' from ledger.action_state where action_id = action.id)
        )
    group by plan_id
),

outdated as (
    select plan_id, count(*) as outdated
    from ledger.outdated_action
    inner join ledger.plan_action on action_id = id
    where
        plan_id in (select id from ledger.plan where superseded_by_plan_id is null)
        and (
            select outcome = 'outdated' and (decision is distinct from 'rejected') from ledger.action_state
            where action_id = plan_action.id
        )
    group by plan_id
),

answered as (
    select region_id, count(*) as answers
    from ledger.stored_candidate
    inner join ledger.listed_candidate on id = candidate_id
    where reviewed_at is not null
    group by region_id
)

select
    regions.region_id as region,
    snapshot.data_time::date::text as data_date,
    extract(day from now() - snapshot.data_time)::integer as data_age_days,
    snapshot.id is not null as is_loaded,
    snapshot.reconciliation_completed_at is not null as is_planned,
    coalesce(answered.answers, 0) as answers,
    (
        select summary_json -> 'coverage' from ledger.plan
        where region_id = regions.region_id and kind = 'sync' order by id desc limit 1
    ) as coverage,
    history.applied,
    history.applied_at::date::text as applied_on,
    array(
        select jsonb_build_object(
            'id', plan.id,
            'summary', summary_json - 'mappings_in_doubt' - 'left',
            'mapped_leads', mapped_leads,
            'is_too_old', now() - created_at > :max_plan_age,
            'has_other_rules', rules_hash <> :rules_hash,
            'has_old_data', kind <> 'undo' and (
                select now() - data_time > make_interval(days => :max_data_age) from ledger.source_snapshot
                where id = source_snapshot_id
            ) is not false,
            'outdated', coalesce(outdated, 0),
            'to_apply', coalesce(to_apply, 0),
            'deletes_to_apply', coalesce(deletes_to_apply, 0)
        )
        from ledger.plan
        left join approved on plan.id = approved.plan_id
        left join outdated on plan.id = outdated.plan_id
        where region_id = regions.region_id and superseded_by_plan_id is null
        order by plan.id
    ) as plans
from regions
left join answered using (region_id)
left join lateral (
    select * from ledger.source_snapshot
    where region_id = regions.region_id and is_in_sequence order by data_time desc limit 1
) as snapshot on true
left join (
    select region_id, sum(applied)::bigint as applied, max(applied_at) as applied_at
    from written inner join ledger.plan on plan_id = plan.id
    group by region_id
) as history on regions.region_id = history.region_id
where regions.region_id not in (select region_id from ledger.retired_region)
order by regions.region_id
