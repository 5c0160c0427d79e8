select objects.osm_type, objects.osm_id, objects.country, {{ key_columns('objects') }}, objects.lat, objects.lon
from {{ ref('int_objects_keyed') }} as objects
where objects.is_live_business
