select
    withheld.noco_record_id,
    withheld.region_id as region,
    table_rows.name,
    withheld.field,
    withheld.lead_value,
    withheld.osm_value,
    withheld.reason,
    withheld.explanation
from {{ source('ledger', 'withheld_value') }} as withheld
inner join {{ source('ledger', 'mapping_in_force') }} as mappings using (noco_record_id)
inner join {{ source('raw', 'lead') }} as table_rows on withheld.noco_record_id = table_rows.id
-- Someone may have changed the field since the plan, or taken OSM's value over.
where
    table_rows.__nc_deleted is not true
    and coalesce(to_jsonb(table_rows) ->> withheld.field, '') = withheld.lead_value
