select
    links.noco_record_id,
    standings.region_id as region,
    doubles.name,
    doubles.source,
    links.duplicate_of,
    originals.name as original_name,
    originals.source as original_source,
    links.osm_type::text as osm_type,
    links.osm_id,
    links.link_rule,
    links.linked_by::text as linked_by,
    links.linked_at
from {{ source('ledger', 'duplicate_in_force') }} as links
inner join {{ source('raw', 'lead') }} as doubles on links.noco_record_id = doubles.id
inner join {{ source('raw', 'lead') }} as originals on links.duplicate_of = originals.id
left join {{ source('ledger', 'lead_standing') }} as standings on links.noco_record_id = standings.noco_record_id
