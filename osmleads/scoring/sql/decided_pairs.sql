-- Each pair's newest answer that still stands. Where a sample decided a whole group, nobody saw the pair.
select distinct on (noco_record_id, candidate_osm_type, candidate_osm_id)
    noco_record_id,
    evidence_json -> 'weights' as weights,
    review_outcome = 'accepted' as is_same
from ledger.adoption_candidate as candidate
where
    review_outcome in ('accepted', 'rejected')
    and evidence_json ? 'weights'
    and not exists (select from ledger.reopened_candidate as reopened where reopened.candidate_id = candidate.id)
    and not exists (select from ledger.sampled_decision as sampled where sampled.candidate_id = candidate.id)
order by noco_record_id asc, candidate_osm_type asc, candidate_osm_id asc, id desc
