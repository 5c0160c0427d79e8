with added as materialized (
    select noco_record_id, result_status, evidence_json, compared_hash::uuid, fingerprint::uuid
    from {{ schema }}.candidates as built
    where kind = 'unmatched' and not exists (
        select from ledger.unmatched_lead
        where noco_record_id = built.noco_record_id and fingerprint = built.fingerprint::uuid
    )
),

batches as (
    insert into ledger.unmatched_batch (noco_table_id, run_id, result_status, evidence_json)
    select distinct :table_id::text, :run_id::text, result_status, evidence_json from added
    returning id, result_status, evidence_json
)

insert into ledger.unmatched_lead (noco_record_id, compared_hash, fingerprint, batch_id)
select noco_record_id, compared_hash, fingerprint, batches.id
from added inner join batches using (result_status, evidence_json)
order by noco_record_id
