-- An answered candidate never changes, so a copy takes its place in the regions that still list it.
with copied as materialized (
    select id, nextval('ledger.adoption_candidate_id_seq') as copy_id
    from ledger.stored_candidate as answered
    where
        id = any(:ids::bigint[]) and id in (select candidate_id from ledger.listed_candidate)
        and not exists (
            select from ledger.stored_candidate where fingerprint = answered.fingerprint and review_outcome is null
        )
),

stored as (
    insert into ledger.stored_candidate (
        id, noco_table_id, noco_record_id, candidate_osm_type, candidate_osm_id, result_status, proposed_outcome,
        confidence, evidence_json, collision_details_json, run_id, created_at, kind, match_rank, is_suggested,
        holds_lead, compared_hash, fingerprint, is_question, pattern
    )
    select
        copy_id, noco_table_id, noco_record_id, candidate_osm_type, candidate_osm_id, result_status,
        proposed_outcome, confidence, evidence_json, collision_details_json, run_id, now(), kind, match_rank,
        is_suggested, holds_lead, compared_hash, fingerprint, is_question, pattern
    from copied inner join ledger.stored_candidate using (id)
)

update ledger.listed_candidate set candidate_id = copy_id from copied where candidate_id = copied.id
