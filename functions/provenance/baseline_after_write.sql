-- A field that the write left alone carries its value and its proof. In a new row it is blank.
select
    jsonb_build_object(
        'values', coalesce(previous_values, (
            select jsonb_object_agg(field, '')
            from jsonb_object_keys({{ column_owners(['source_value', 'source_id', 'source_tags']) }}) as field
        ))
        || coalesce(jsonb_object_agg(key, coalesce(value, '')), '{}'),
        'evidence', jsonb_build_object(
            'proofs', coalesce(previous_evidence -> 'proofs', '{}') || coalesce(jsonb_object_agg(key, proof), '{}'),
            'business_name', coalesce(
                written ->> 'name',
                previous_evidence ->> 'business_name',
                {{ function('business_name') }}(payload -> 'tags')
            )
        )
    )
from jsonb_each_text(written)
where {{ column_owners() }} ->> key in ('source_value', 'source_id', 'source_tags')
