-- Ends the mappings that these candidates became, unless something was written on one.
with made as materialized (
    select mapping.id as mapping_id, candidate.id as candidate_id
    from ledger.adoption_candidate as candidate
    inner join ledger.noco_lead_mapping as mapping on candidate.noco_record_id = mapping.noco_record_id
    where
        candidate.id = any(:ids::bigint[]) and mapping.active
        and mapping.evidence_json ->> 'candidate_id' = candidate.id::text
        and not exists (
            select from ledger.write_journal
            where noco_record_id = mapping.noco_record_id and event in ('intent', 'applied')
                and recorded_at > mapping.first_mapped_at
        )
),

ended as (
    update ledger.noco_lead_mapping as mapping
    set active = false, ended_at = now(), ended_reason = 'withdrawn', ended_by = :by
    from made where mapping.id = made.mapping_id
)

select array(select candidate_id from made)
