-- Once, since an action's values are put together each time that they are named.
with action as materialized (
    select
        id, action.kind, osm_type, osm_id, undoes_action_id, values_after, outcome,
        undoes_action_id is not null and evidence_json ? 'puts_back' as puts_back,
        decided_hash <> ledger.action_hash(action) as is_altered
    from ledger.action inner join ledger.action_state on action_id = action.id
    where action.plan_id = :plan and decision = 'approved' and outcome is distinct from 'outdated'
)

select
    plan.superseded_by_plan_id, plan.mapped_leads, now() - plan.created_at as age,
    plan.region_id in (select region_id from ledger.retired_region) as is_retired,
    plan.actions_hash = ledger.actions_hash(plan.id) as is_as_frozen,
    (select now() - data_time from ledger.source_snapshot where id = plan.source_snapshot_id) as data_age,
    approved.*
from ledger.plan, lateral (
    select
        count(*) filter (where action.kind = 'delete') as deletes,
        count(*) filter (where action.kind = 'delete' and outcome is distinct from 'applied') as deletes_left,
        min(action.id) filter (where is_altered) as altered_action,
        min(action.id) filter (
            where not (:writable -> action.kind)
                @> jsonb_path_query_array(values_after, 'strict $.keyvalue().key')
        ) as overreaching_action,
        min(action.id) filter (
            where action.kind = 'create'
                and not values_after
                    @> ((identity || jsonb_build_object('job_id', plan.run_id)) - :unwritable::text[])
        ) as untraceable_action,
        min(action.id) filter (
            where action.kind = 'refresh' and not puts_back and exists (
                select from jsonb_each_text(identity) as own
                where values_after ? own.key and array[
                    btrim(coalesce((
                        select evidence_json -> 'record' ->> own.key from ledger.action as whole where id = action.id
                    ), '')),
                    btrim(coalesce(values_after ->> own.key, ''))
                ] <> case plan.kind when 'undo' then array[own.value, ''] else array['', own.value] end
            )
        ) as reassigning_action,
        min(action.id) filter (
            where (plan.kind = 'undo') <> (undoes_action_id is not null)
                or (action.kind = 'restore' and plan.kind <> 'undo')
        ) as misplaced_action
    from action
    cross join jsonb_build_object(
        'osm_type', osm_type, 'osm_id', osm_id::text,
        'osm_url', 'https://www.openstreetmap.org/' || osm_type || '/' || osm_id
    ) as identity
) as approved
where plan.id = :plan
