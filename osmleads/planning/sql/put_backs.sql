-- An action for each write that wiped out someone's work, and has none yet.
select
    action.plan_id, plan.region_id, step ->> 'kind' as kind, action.noco_record_id, action.osm_type, action.osm_id,
    step -> 'values_before' as values_before, step -> 'values_after' as values_after,
    array[
        {{ shared }}.in_words('puts_back', action.id::text) || ': ' || (journal.detail_json ->> 'why')
    ] as reasons,
    reversal.evidence_json || case action.kind when 'refresh' then '{"puts_back": true}' else '{}' end::jsonb
        as evidence_json,
    reversal.fingerprint, action.id as undoes_action_id
from ledger.write_journal as journal
inner join ledger.action on journal.action_id = action.id
inner join ledger.plan on action.plan_id = plan.id
cross join lateral (
    select (detail_json ->> 'mapping_id')::bigint as mapping_id, detail_json -> 'baseline_id' as baseline_id
    from ledger.write_journal
    where action_id = action.id and event = 'intent' order by id desc limit 1
) as intent
left join ledger.stored_mapping as mapping on intent.mapping_id = mapping.id
cross join {{ shared }}.put_back_step(
    action.kind, action.values_before - raw.absent_fields(), journal.record_json, journal.detail_json -> 'lost_values'
) as step
cross join lateral {{ shared }}.undo_action(
    action.id, step, journal.record_json, null, mapping.id, mapping.adoption_outcome, intent.baseline_id
) as reversal
where
    journal.reason in ('edit_overwritten', 'used_meanwhile') and journal.recorded_at > now() - :max_age
    and not exists (
        select from ledger.action as undoing
        inner join ledger.plan as undo_plan on undoing.plan_id = undo_plan.id
        where undoing.noco_record_id = action.noco_record_id and undoing.undoes_action_id = action.id
            and undo_plan.summary_json ? 'puts_back'
    )
