select
    links.link_id,
    leads.noco_record_id,
    links.duplicate_of,
    links.osm_type::text as osm_type,
    links.osm_id,
    links.link_rule,
    links.confidence
from {{ ref('region_leads') }} as leads
inner join {{ source('ledger', 'duplicate_in_force') }} as links on leads.noco_record_id = links.noco_record_id
left join {{ ref('stg_mappings') }} as mappings on leads.mapping_id = mappings.mapping_id
left join {{ ref('region_objects') }} as own_object
    on mappings.osm_type = own_object.osm_type and mappings.osm_id = own_object.osm_id
where
    coalesce(links.compared_hash = leads.compared_hash, true)
    -- A mapped lead is a duplicate only while its own object has ended.
    and own_object.is_live_business is not true
