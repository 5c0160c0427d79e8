-- Each region that is in use: its data, its current plans, and what was decided and applied there.
with regions as (
    select region_id from ledger.source_snapshot where is_in_sequence
    union
    select region_id from ledger.plan
    union
    select unnest(:regions::text[])
),

counts as materialized (
    select state, kind, region_id, plan_id, sum(total)::bigint as total, max(last_applied_at) as applied_at
    from ledger.row_count
    where state <> 'open'
    group by state, kind, region_id, plan_id
),

progress as materialized (
    select
        plan_id,
        sum(total) filter (where state = 'applied') as applied,
        max(applied_at) as applied_at,
        sum(total) filter (where state = 'outdated') as outdated,
        sum(total) filter (where state = 'to apply') as to_apply,
        sum(total) filter (where state = 'to apply' and kind = 'delete') as deletes_to_apply
    from counts
    group by plan_id
),

answered as (
    select region_id, total as answers from counts where state = 'answered'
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
        left join progress on plan.id = progress.plan_id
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
    from progress inner join ledger.plan on plan_id = plan.id
    group by region_id
) as history on regions.region_id = history.region_id
where regions.region_id not in (select region_id from ledger.retired_region)
order by regions.region_id
