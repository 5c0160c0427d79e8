select
    noco_record_id, left(lead.name, {{ max_value }}) as name, left(lead.source, {{ max_value }}) as source,
    mapping.osm_type, mapping.osm_id, mapping.adoption_rule,
    array_to_string(reasons, ' | ') as reasons
from {{ schema }}.lead_protections
inner join raw.lead on lead.id = noco_record_id
left join {{ schema }}.lead_mappings as mapping using (noco_record_id)
order by noco_record_id
