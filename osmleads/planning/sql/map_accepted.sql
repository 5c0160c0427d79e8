-- The mappings that accepted candidates propose. One that succeeds another has its id already.
insert into ledger.stored_mapping (
    id, noco_table_id, noco_record_id, osm_type, osm_id, adoption_outcome, adoption_rule, confidence,
    evidence_json, first_mapped_at, last_confirmed_at
)
select
    coalesce(:next_id, nextval('ledger.noco_lead_mapping_id_seq')),
    noco_table_id, noco_record_id, candidate_osm_type, candidate_osm_id, proposed_outcome,
    'accepted_' || kind, confidence,
    evidence_json || jsonb_build_object(
        'candidate_id', candidate.id, 'accepted_by', :by::text, 'run_id', run_id,
        'code_version', :code_version::text,
        'stamp', jsonb_build_object('by', lead.updated_by, 'at', lead.updated_at)
    ),
    now(), now()
from ledger.adoption_candidate as candidate
inner join raw.lead on candidate.noco_record_id = lead.id
where candidate.id = any(:ids::bigint[])
order by candidate.id
