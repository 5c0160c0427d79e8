-- A report-only build's open candidates, in the shape of the ledger's.
select
    null as id, null as seal, kind, noco_record_id, osm_type, osm_id, result_status, proposed_outcome,
    match_rank, confidence::float8, is_suggested,
    {{ shared }}.candidate_pattern(kind, proposed_outcome, confidence::numeric, match_rank, is_suggested) as pattern,
    (
{% include 'candidate_evidence.sql' %}
    ) as evidence,
    (evidence_json ->> 'mapped_record_id')::bigint as object_lead,
    asked.fingerprint is null as is_finding
from {{ schema }}.candidates
left join (select distinct fingerprint from {{ schema }}.questions) as asked using (fingerprint)
where decision is null
order by
    kind = 'unmatched', is_finding asc, kind = 'match', noco_record_id asc, confidence desc,
    osm_type asc, osm_id asc, kind asc
