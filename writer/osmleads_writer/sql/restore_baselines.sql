with mapped as ({% include 'mapped_actions.sql' %})

select mapped.id, ledger.append_baseline(
    mapped.mapping_id, source_snapshot_id, source_payload_json,
    -- What the lead held in a column that is gone did not come back with it.
    (
        select coalesce(jsonb_object_agg(key, case when values_after ? key then value else '""' end), '{}')
        from jsonb_each(source_owned_field_values)
    ),
    provenance_evidence_json, :code_version, :rules_hash
)
from mapped
inner join ledger.noco_source_baseline as earlier on earlier.id = (evidence_json ->> 'baseline_id')::bigint
