with sent as materialized ({% include 'sent.sql' %})

select sent.id, ledger.append_baseline(
    standing.mapping_id, coalesce(earlier.source_snapshot_id, evidence_json ->> 'snapshot_id'),
    coalesce(earlier.source_payload_json, evidence_json -> 'payload'), successor.baseline -> 'values',
    successor.baseline -> 'evidence', :code_version, :rules_hash
)
from sent
inner join ledger.noco_source_baseline as standing
    on standing.mapping_id = (intent ->> 'mapping_id')::bigint and standing.superseded_at is null
left join ledger.noco_source_baseline as earlier
    on undoes_action_id is not null and earlier.id = (evidence_json ->> 'baseline_id')::bigint
cross join lateral (
    select case
        when undoes_action_id is null then baseline_after_write(
            standing.source_owned_field_values, standing.provenance_evidence_json,
            values_after - array(select jsonb_array_elements_text(detail -> 'foreign_fields')),
            evidence_json -> 'payload', 'refresh'
        )
        else jsonb_build_object(
            'values', earlier.source_owned_field_values, 'evidence', earlier.provenance_evidence_json
        )
    end as baseline
    from (select 1) as once
    offset 0  -- noqa: AM09
) as successor
where not evidence_json ? 'puts_back'
