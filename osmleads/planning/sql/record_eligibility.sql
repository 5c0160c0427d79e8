-- Unchanged rows are left out before the insert, since a conflict would lock and so rewrite them.
insert into ledger.osm_profile_eligibility (
    region_id, osm_type, osm_id, profile_id, profile_version, eligibility_state, rule_evidence_json, evaluated_at
)
select
    region_id, osm_type, osm_id, profile_id, profile_version, built.eligibility_state, built.rule_evidence_json,
    now() as evaluated_at
from {{ schema }}.profile_eligibility as built
left join (select * from ledger.osm_profile_eligibility where region_id = :region) as known
    using (region_id, osm_type, osm_id, profile_id, profile_version)
where
    (built.eligibility_state, built.rule_evidence_json)
    is distinct from (known.eligibility_state, known.rule_evidence_json)
on conflict (region_id, osm_type, osm_id, profile_id, profile_version) do update
set (eligibility_state, rule_evidence_json, evaluated_at)
= (excluded.eligibility_state, excluded.rule_evidence_json, excluded.evaluated_at)
