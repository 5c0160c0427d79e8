select id, kind, noco_record_id, candidate_osm_type as osm_type, candidate_osm_id as osm_id,
    result_status, match_rank, confidence, is_question is not false as is_question,
    evidence_json -> 'reasons' as reasons, created_at,
    evidence_json -> 'weights' as weights, review_outcome, reviewed_by, reviewed_at, review_note,
    (select reopened_by from ledger.reopened_candidate where candidate_id = id) as reopened_by,
    (select reopened_at from ledger.reopened_candidate where candidate_id = id) as reopened_at,
    kind = 'reused_id' and exists (
        select from ledger.noco_lead_mapping as mapping
        where mapping.noco_record_id = own.noco_record_id and ended_reason = 'replaced' and ended_at >= reviewed_at
    ) as is_replaced,
    review_outcome is null
        and exists (select from ledger.open_candidate where candidate_id = id) as is_open,
    array(
        select noco_record_id from ledger.adoption_candidate
        where (candidate_osm_id, candidate_osm_type, kind) = (own.candidate_osm_id, own.candidate_osm_type, own.kind)
            and kind = 'collision' and review_outcome is null
            and exists (select from ledger.open_candidate where candidate_id = id)
        union
        select noco_record_id from ledger.noco_lead_mapping
        where active and (osm_id, osm_type) = (own.candidate_osm_id, own.candidate_osm_type)
        order by 1
    ) as rivals
from ledger.adoption_candidate as own
where noco_record_id = :lead
    or (candidate_osm_id = :osm_id and candidate_osm_type = :osm_type)
order by id
