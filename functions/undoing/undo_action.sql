select
    array[{{ words('undoes', 'undone.plan_id') }}]
    || case when step ->> 'why' is not null then array[{{ words('left_as_it_is', "step ->> 'why'") }}] end as reasons,
    jsonb_build_object(
        'name', undone.evidence_json -> 'name',
        'payload', undone.evidence_json -> 'payload',
        'snapshot_id', undone.evidence_json -> 'snapshot_id',
        'mapping_id', mapping_id,
        'baseline_id', baseline_id
    ) || case undone.kind
        when 'refresh' then jsonb_build_object('record', record)
        when 'create'
            then jsonb_build_object(
                'record', record,
                'safety', step -> 'safety',
                'waive_staleness', true,
                'tombstone', {{ function('lead_tombstone') }}(
                    record,
                    array(select jsonb_array_elements_text(relationships -> 'identities')),
                    undone.evidence_json -> 'payload'
                )
            )
        else jsonb_build_object(
            'adoption_outcome', adoption_outcome,
            'keys', undone.evidence_json #> '{tombstone,normalized_business_identity}',
            'is_chain', undone.evidence_json #> '{tombstone,normalized_business_identity,is_chain}'
        ) || jsonb_strip_nulls(jsonb_build_object('twin_of', undone.evidence_json -> 'twin_of'))
    end as evidence_json,
    md5(concat('undo', undone.id, step -> 'values_after')) as fingerprint
from {{ source('ledger', 'action') }} as undone
where undone.id = action_id
