with plans as (
    select
        plans.id as plan_id,
        plans.region_id as region,
        plans.kind,
        plans.summary_json -> 'coverage' as coverage,
        (snapshots.data_time at time zone 'UTC')::date as data_date,
        date_trunc('month', snapshots.data_time at time zone 'UTC')::date as data_month
    from {{ source('ledger', 'plan') }} as plans
    inner join {{ source('ledger', 'source_snapshot') }} as snapshots on plans.source_snapshot_id = snapshots.id
    where plans.kind <> 'undo'
),

applied as not materialized (
    select actions.*, journal.noco_record_id as lead_id
    from {{ source('ledger', 'write_journal') }} as journal
    inner join {{ source('ledger', 'action') }} as actions on journal.action_id = actions.id
    where journal.event = 'applied'
),

written as (
    select
        plans.region,
        plans.data_month,
        count(*) filter (where applied.kind = 'create') as new_leads,
        count(distinct applied.lead_id) filter (
            where applied.kind = 'refresh' and not starts_with(applied.pattern, 'marked CLOSED')
        ) as changed_leads,
        count(distinct applied.lead_id) filter (
            where applied.kind = 'refresh' and starts_with(applied.pattern, 'marked CLOSED')
        ) as closed_leads,
        count(*) filter (where applied.kind = 'delete') as deleted_leads
    from applied
    inner join plans using (plan_id)
    where not exists (
        select 1 from applied as undoing
        where undoing.undoes_action_id = applied.id and (undoing.evidence_json ? 'puts_back') is not true
    )
    group by plans.region, plans.data_month
),

newest_plans as (
    select distinct on (region, data_month)
        region,
        data_month,
        data_date,
        (coverage ->> 'osm_leads')::bigint as osm_leads,
        (coverage ->> 'kept_current')::bigint as kept_current
    from plans
    order by region asc, data_month asc, kind = 'sync' desc, plan_id desc
)

select
    region,
    data_month,
    newest_plans.data_date,
    coalesce(written.new_leads, 0) as new_leads,
    coalesce(written.changed_leads, 0) as changed_leads,
    coalesce(written.closed_leads, 0) as closed_leads,
    coalesce(written.deleted_leads, 0) as deleted_leads,
    newest_plans.osm_leads,
    newest_plans.kept_current,
    round(newest_plans.kept_current::numeric / nullif(newest_plans.osm_leads, 0), 3) as coverage
from newest_plans
left join written using (region, data_month)
