{{ kept(['osm_type', 'osm_id'], follows=['int_objects_normalized', 'int_objects_chained']) }}

select
    objects.osm_type,
    objects.osm_id,
    objects.country,
    {{ key_columns('objects') }},
    {{ name_columns('objects') }},
    objects.lat,
    objects.lon,
    objects.is_chain,
    nullif(objects.source_fields ->> 'website', '') as website
from {{ touched(ref('int_objects_keyed')) }} as objects
where objects.is_live_business
