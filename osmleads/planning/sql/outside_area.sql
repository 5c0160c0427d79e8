-- The objects that would get a lead but for the area.
select count(*)
from (
    select distinct osm_type, osm_id from {{ schema }}.profile_eligibility
    where rule_evidence_json ->> 'state_inside' = 'active'
) as outside
inner join {{ schema }}.source_presence as presence using (osm_type, osm_id)
left join {{ schema }}.lead_mappings as mappings using (osm_type, osm_id)
where mappings.has_lead is not true and presence.source_presence_state = 'present'
