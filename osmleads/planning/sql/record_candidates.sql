insert into ledger.stored_candidate (
    noco_table_id, noco_record_id, candidate_osm_type, candidate_osm_id, result_status, proposed_outcome,
    confidence, evidence_json, collision_details_json, run_id, created_at, kind, match_rank, is_suggested,
    holds_lead, compared_hash, fingerprint, is_question, pattern
)
select
    :table_id, noco_record_id, osm_type, osm_id, result_status, proposed_outcome,
    confidence, evidence_json, collision_details_json, :run_id, now(), kind, match_rank, is_suggested,
    holds_lead, compared_hash, fingerprint, asked.fingerprint is not null,
    {{ shared }}.candidate_pattern(kind, proposed_outcome, confidence::numeric, match_rank, is_suggested)
from {{ schema }}.candidates as built
left join (select fingerprint from {{ schema }}.questions) as asked using (fingerprint)
where kind <> 'unmatched' and decision is null and not exists (
    select from ledger.stored_candidate where fingerprint = built.fingerprint and review_outcome is null
)
order by kind asc, noco_record_id asc, confidence desc, osm_type asc, osm_id asc
