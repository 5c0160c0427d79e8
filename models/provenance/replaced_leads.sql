select
    mappings.id as mapping_id,
    mappings.noco_record_id,
    mappings.osm_type::text as osm_type,
    mappings.osm_id
from {{ source('ledger', 'mapping_in_force') }} as mappings
inner join {{ ref('region_objects') }} as objects using (osm_type, osm_id)
inner join {{ ref('region_leads') }} as leads using (noco_record_id)
where
    not mappings.active and not leads.is_trashed
    and not exists (
        select 1 from {{ ref('lead_mappings') }} as adopted where adopted.noco_record_id = mappings.noco_record_id
    )
