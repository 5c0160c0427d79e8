-- Ends the links that these candidates' rows have: to the candidate's object, or to any if a new one is to follow.
update ledger.duplicate_link as link
set ended_at = now(), ended_reason = :reason::text, ended_by = :by
from ledger.adoption_candidate as candidate
where
    candidate.id = any(:ids::bigint[]) and link.noco_record_id = candidate.noco_record_id and link.ended_at is null
    and (:reason::text = 'lapsed' or (osm_type, osm_id) = (candidate_osm_type, candidate_osm_id))
    -- To decline a handover leaves the two one business.
    and candidate.kind <> 'handover'
