-- Links each candidate's row to the lead that has its object.
insert into ledger.duplicate_link (
    noco_table_id, noco_record_id, duplicate_of, osm_type, osm_id, link_rule, confidence, candidate_id, evidence_json,
    linked_by
)
select distinct on (candidate.noco_record_id)
    candidate.noco_table_id, candidate.noco_record_id, mapping.noco_record_id as duplicate_of, osm_type, osm_id,
    case when review_outcome = 'accepted' then 'accepted_' || kind else 'lost_collision' end,
    candidate.confidence, candidate.id, candidate.evidence_json, :by
from ledger.adoption_candidate as candidate
inner join ledger.noco_lead_mapping as mapping
    on mapping.active and (osm_type, osm_id) = (candidate_osm_type, candidate_osm_id)
where candidate.id = any(:ids::bigint[])
order by candidate.noco_record_id asc, review_outcome is null, candidate.confidence desc, candidate.id asc
returning noco_record_id, duplicate_of
