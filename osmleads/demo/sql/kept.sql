select
    noco_record_id as lead, osm_type || '/' || osm_id as object, field, record ->> field as value, in_osm,
    provenance -> field ->> 'evidence' as reason
from {{ schema }}.lead_assessments, jsonb_each_text(offered) as offers (field, in_osm)
where provenance -> field ->> 'class' in ('manual_owned', 'enrichment_owned')
    and record ->> 'source' = 'OSM'
order by provenance -> field ->> 'class' desc, noco_record_id asc, field asc
