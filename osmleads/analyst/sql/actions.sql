-- The build's actions against a plan's. One that was applied or rejected since is rightly absent from the build.
with planned as (
    select action.*, state.outcome = 'applied' or state.decision = 'rejected' as is_settled, state.decision
    from ledger.action inner join ledger.action_state as state on action.id = state.action_id
    where action.plan_id = :plan_id
),

paired as (
    select
        case
            when planned.fingerprint = built.fingerprint then 'same'
            -- A gone lead is marked closed once its delete is rejected.
            when
                planned.fingerprint is null and built.noco_record_id in (
                    select kept.noco_record_id from planned as kept
                    where (kept.kind, kept.decision) = ('delete', 'rejected')
                )
                then 'settled'
            when planned.fingerprint is null then 'added'
            when is_settled and built.fingerprint is not null then 'added'
            when is_settled then 'settled'
            when built.fingerprint is null then 'removed'
            else 'changed'
        end as change,
        kind, osm_type::text, osm_id,
        coalesce(built.noco_record_id, planned.noco_record_id) as noco_record_id,
        coalesce(built.evidence_json, planned.evidence_json) ->> 'name' as name,
        planned.values_after - :stamps::text[] as before,
        built.values_after - :stamps::text[] as after
    from planned full join {{ schema }}.actions as built using (kind, osm_type, osm_id)
)

select paired.*, held.holds
from paired left join {{ schema }}.held_actions as held using (kind, osm_type, osm_id)
