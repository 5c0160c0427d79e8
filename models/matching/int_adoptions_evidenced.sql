select
    noco_record_id,
    case
        -- Only the ids were compared.
        when proposed.match_rank <= 2
            then jsonb_build_object(
                'lead', {{ shown_values('table_rows') }}, 'named_objects', {{ named_objects('leads') }}
            )
        else {{ pair_evidence('leads', 'table_rows', 'objects') }}
    end || jsonb_build_object(
        'matched_fields', proposed.matched_fields,
        'stamp', jsonb_build_object('by', table_rows.updated_by, 'at', table_rows.updated_at)
    ) as evidence_json
from {{ ref('lead_mappings') }} as mappings
inner join {{ ref('int_adoptions_proposed') }} as proposed using (noco_record_id, osm_type, osm_id)
inner join {{ ref('int_objects_keyed') }} as objects using (osm_type, osm_id)
inner join {{ ref('int_leads_inspected') }} as leads using (noco_record_id)
inner join {{ source('raw', 'lead') }} as table_rows on proposed.noco_record_id = table_rows.id
where mappings.mapping_id is null
