select coalesce(jsonb_agg(tags order by first_seen_at, tags), '[]')
from (
    select objects.tags, max(objects.first_seen_at) as first_seen_at
    from {{ source('raw', 'osm_object') }} as objects
    where objects.osm_id = object_id and objects.osm_type = object_type
    group by objects.tags
) as versions
