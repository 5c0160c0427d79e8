select
    id as candidate, kind, noco_record_id as lead,
    candidate_osm_type || '/' || candidate_osm_id as object,
    evidence_json #>> '{object,name}' as object_name, evidence_json -> 'reasons' as reasons
from ledger.adoption_candidate inner join ledger.open_candidate on candidate_id = id
where review_outcome is null and is_question
order by id
