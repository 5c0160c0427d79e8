-- The applied actions of one kind.
select
    state.noco_record_id as lead,
    osm_type || '/' || osm_id as object,
    evidence_json ->> 'name' as name,
    reasons,
    {% if kind == 'refresh' %}
    (
        select jsonb_object_agg(field, jsonb_build_array(values_before -> field, values_after -> field))
        from jsonb_array_elements_text(evidence_json -> 'changed_fields') as field
    ) as changes,
    {% endif %}
    action.plan_id
from ledger.action
inner join ledger.action_state as state on action_id = id
where outcome = 'applied' and action.kind = '{{ kind }}'
order by id
