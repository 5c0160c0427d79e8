-- A report-only build's open candidates, in the shape of the ledger's.
select
    null as id, null as seal, kind, noco_record_id, osm_type, osm_id, result_status, proposed_outcome,
    match_rank, confidence::float8, is_suggested, holds_lead,
    {{ shared }}.candidate_pattern(kind, proposed_outcome, confidence::numeric, match_rank, is_suggested) as pattern,
    (
{% include 'candidate_evidence.sql' %}
    ) as evidence,
    object_lead,
    (
{% include 'sides.sql' %}
    ) as sides,
    (osm_type, osm_id) in (
        select osm_type, osm_id from {{ schema }}.profile_eligibility where eligibility_state = 'active'
    ) as is_wanted,
    asked.fingerprint is null as is_finding
from {{ schema }}.candidates
cross join lateral (select (evidence_json ->> 'mapped_record_id')::bigint as object_lead) as holder
left join (select distinct fingerprint from {{ schema }}.questions) as asked using (fingerprint)
where decision is null
order by
    kind = 'unmatched', is_finding asc, kind = 'match', noco_record_id asc, confidence desc,
    osm_type asc, osm_id asc, kind asc
