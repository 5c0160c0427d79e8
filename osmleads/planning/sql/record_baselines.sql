-- The payloads are those of spans, so their tags are stored already.
with shared as (
    insert into ledger.field_proofs (proofs_hash, proofs)
    select md5(proofs::text)::uuid as proofs_hash, proofs
    from (
        select distinct evidence -> 'proofs' as proofs from {{ schema }}.lead_baselines where baseline_id is null
    ) as built
    where proofs is not null
    on conflict do nothing
)

insert into ledger.stored_baseline (
    noco_table_id, noco_record_id, mapping_id, source_snapshot_id, previous_baseline_id, tags_hash, proofs_hash,
    payload_without_tags, evidence_without_proofs, packed_values, code_version, rule_version
)
select
    mapping.noco_table_id, noco_record_id, mapping.id, payload_snapshot_id, previous_baseline_id,
    md5((payload -> 'tags')::text)::uuid, md5((evidence -> 'proofs')::text)::uuid,
    payload - 'tags', evidence - 'proofs', ledger.packed_values(field_values, payload), :code_version, :rules_hash
from {{ schema }}.lead_baselines
inner join ledger.stored_mapping as mapping using (noco_record_id)
where mapping.active and baseline_id is null order by noco_record_id
