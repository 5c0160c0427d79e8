-- The objects that would be wanted but for the area, and the leads that they have already.
select
    count(*) filter (where mappings.has_lead is not true and presence.source_presence_state = 'present') as left_out,
    count(*) filter (where standings.is_counted and standings.is_outside_profiles) as leads
from (
    select distinct osm_type, osm_id from {{ schema }}.profile_eligibility
    where rule_evidence_json ->> 'state_inside' = 'active'
) as outside
inner join {{ schema }}.source_presence as presence using (osm_type, osm_id)
left join {{ schema }}.lead_mappings as mappings using (osm_type, osm_id)
left join {{ schema }}.lead_standings as standings on mappings.noco_record_id = standings.noco_record_id
