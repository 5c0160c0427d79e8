select
    kind, name, noco_record_id, osm_type, osm_id, array_to_string(holds, ' | ') as holds,
    array_to_string(array(select jsonb_array_elements_text(reasons)), ' | ') as reasons
from {{ schema }}.held_actions
order by kind, noco_record_id, osm_type, osm_id
