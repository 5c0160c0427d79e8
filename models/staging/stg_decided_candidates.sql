select
    id as candidate_id,
    kind,
    noco_record_id,
    candidate_osm_type::text as osm_type,
    candidate_osm_id as osm_id,
    compared_hash,
    evidence_json,
    review_outcome as decision
from {{ source('ledger', 'adoption_candidate') }}
where
    review_outcome is not null
    and id not in (select reopened.candidate_id from {{ source('ledger', 'reopened_candidate') }} as reopened)
