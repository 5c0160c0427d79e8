-- Candidates by their ids, or those that are open in a plan's region.
select
    id, left(md5(run_id || 'candidate' || id), 8) as seal, kind, noco_record_id,
    candidate_osm_type as osm_type, candidate_osm_id as osm_id, result_status, proposed_outcome,
    match_rank, confidence::float8, is_suggested, holds_lead, fingerprint,
    coalesce((select pattern from ledger.stored_candidate where id = candidate.id), kind) as pattern,
    review_outcome, reviewed_by, reviewed_at,
    (
{% include 'candidate_evidence.sql' %}
    ) as evidence,
    is_question is false as is_finding,
    object_lead,
    (
{% include 'sides.sql' %}
    ) as sides,
    exists(
        select from raw.region_setting as setting
        cross join unnest(setting.profiles) as profile
        -- No region lists a question once a plan has taken its answer in.
        where setting.region_id = coalesce(listing.region, setting.region_id) and (
            select eligibility_state = 'active' from ledger.osm_profile_eligibility as judged
            where (judged.region_id, judged.osm_type, judged.osm_id, judged.profile_id)
                = (setting.region_id, candidate_osm_type, candidate_osm_id, profile)
            order by evaluated_at desc limit 1
        )
    ) as is_wanted,
    (
        select source_payload_json - 'tags' from ledger.osm_source_object
        where osm_type = split_part(candidate.evidence_json ->> 'from_object', '/', 1)
            and osm_id = split_part(candidate.evidence_json ->> 'from_object', '/', 2)::bigint
    ) as former_object,
    kind = 'reused_id' and exists (
        select from ledger.noco_lead_mapping as mapping
        where
            mapping.noco_record_id = candidate.noco_record_id
            and ended_reason = 'replaced' and ended_at >= reviewed_at
    ) as is_replaced,
    listing.region,
    (select min(winner_id) from ledger.settled_rival where candidate_id = candidate.id) as settled_by
from ledger.adoption_candidate as candidate
cross join lateral (
    select
        min(region_id) as region,
        (
            select noco_record_id from ledger.noco_lead_mapping as mapping
            where active and (mapping.osm_type, mapping.osm_id) = (candidate_osm_type, candidate_osm_id)
        ) as object_lead
    from ledger.open_candidate
    where candidate_id = candidate.id
) as listing
where
    {% if by_id %}
    id = any(:ids)
    {% else %}
    review_outcome is null and :kind <> 'undo'
    and id in (select candidate_id from ledger.open_candidate where region_id = :region)
    {% endif %}
order by kind = 'unmatched', is_finding asc, kind = 'match', noco_record_id asc, confidence desc, id asc
