select distinct on (eligibility.osm_id, eligibility.osm_type)
    eligibility.osm_type,
    eligibility.osm_id,
    eligibility.profile_id,
    eligibility.profile_version,
    btrim(rules.query_name) as query_name,
    btrim(rules.query_display_name) as query_display_name,
    btrim(rules.selector_id) as selector_id,
    btrim(rules.industry_slug) as industry_slug,
    btrim(rules.tag_key) as tag_key
from {{ ref('profile_eligibility') }} as eligibility
inner join {{ ref('region_objects') }} as objects using (osm_id, osm_type)
inner join {{ source('raw', 'region_setting') }} as region using (region_id)
inner join {{ ref('profile_rules') }} as rules
    on
        eligibility.profile_id = btrim(rules.profile_id)
        and eligibility.rule_evidence_json ->> 'taken_by' = btrim(rules.rule_id)
where objects.is_live and eligibility.eligibility_state = 'active'
order by eligibility.osm_id, eligibility.osm_type, array_position(region.profiles, eligibility.profile_id)
