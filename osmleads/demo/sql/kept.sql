select
    noco_record_id as lead, osm_type || '/' || osm_id as object, field, lead_value as value, osm_value as in_osm,
    explanation as reason
from {{ schema }}.lead_assessments,
    jsonb_to_recordset(withheld) as kept (field text, lead_value text, osm_value text, explanation text)
where provenance -> field ->> 'class' in ('manual_owned', 'enrichment_owned')
order by provenance -> field ->> 'class' desc, noco_record_id asc, field asc
