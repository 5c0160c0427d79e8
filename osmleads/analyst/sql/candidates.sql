-- The build's open candidates against those of the region's last plan.
with planned as (
    select candidate.*, candidate_osm_type::text as osm_type, candidate_osm_id as osm_id
    from ledger.adoption_candidate as candidate
    inner join ledger.open_candidate on candidate_id = id
    where region_id = :region and review_outcome is null
),

built as (select * from {{ schema }}.candidates where decision is null)

select
    case
        when planned.fingerprint is null then 'added'
        when built.fingerprint is null then 'removed'
        when planned.fingerprint = built.fingerprint then 'same'
        else 'changed'
    end as change,
    coalesce(built.kind, planned.kind) as kind,
    coalesce(built.noco_record_id, planned.noco_record_id) as noco_record_id,
    coalesce(built.osm_type, planned.osm_type) as osm_type,
    coalesce(built.osm_id, planned.osm_id) as osm_id,
    null::text as name,
    jsonb_build_object(
        'rank', planned.match_rank, 'score', planned.confidence, 'suggested', planned.is_suggested,
        'holds_lead', planned.holds_lead, 'reasons', planned.evidence_json -> 'reasons',
        'compared_hash', planned.compared_hash
    ) as before,
    jsonb_build_object(
        'rank', built.match_rank, 'score', built.confidence, 'suggested', built.is_suggested,
        'holds_lead', built.holds_lead, 'reasons', built.evidence_json -> 'reasons',
        'compared_hash', built.compared_hash
    ) as after
from planned
full join built on concat_ws('/', planned.kind, planned.noco_record_id, planned.osm_type, planned.osm_id)
    = concat_ws('/', built.kind, built.noco_record_id, built.osm_type, built.osm_id)
