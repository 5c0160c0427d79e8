-- Each object's state under each profile of the build, against the recorded one of that version, or else the newest.
with paired as (
    select distinct on (osm_id, osm_type, profile_id)
        osm_type, osm_id, profile_id,
        coalesce(recorded.eligibility_state::text, 'out_of_scope') as recorded_state,
        built.eligibility_state as built_state,
        recorded.rule_evidence_json as recorded_evidence,
        built.rule_evidence_json as built_evidence
    from {{ schema }}.profile_eligibility as built
    left join (
        select osm_type::text, osm_id, profile_id, profile_version, eligibility_state, rule_evidence_json, evaluated_at
        from ledger.osm_profile_eligibility where region_id = :region
    ) as recorded using (osm_type, osm_id, profile_id)
    order by
        osm_id asc, osm_type asc, profile_id asc, recorded.profile_version <> built.profile_version,
        recorded.evaluated_at desc
)

select
    case
        when recorded_state = built_state then 'same'
        when recorded_state = 'out_of_scope' then 'added'
        when built_state = 'out_of_scope' then 'removed'
        else 'changed'
    end as change,
    profile_id as kind, null::bigint as noco_record_id, osm_type, osm_id, null::text as name,
    jsonb_build_object('state', recorded_state, 'rule', recorded_evidence -> 'rule') as before,
    jsonb_build_object('state', built_state, 'rule', built_evidence -> 'rule') as after
from paired
