select
    noco_record_id as lead,
    osm_type || '/' || osm_id as object,
    presence ->> 'state' as presence,
    safety
from {{ schema }}.lead_assessments
where not is_live and safety ->> 'decision' <> 'safe_to_delete'
order by noco_record_id
