select
    mappings.mapping_id,
    mappings.noco_record_id,
    mappings.osm_type,
    mappings.osm_id,
    mappings.adoption_outcome,
    mappings.adoption_rule,
    mappings.confidence,
    coalesce(not leads.is_trashed, false) as has_lead,
    null::jsonb as evidence_json
from {{ ref('stg_mappings') }} as mappings
inner join {{ ref('region_objects') }} using (osm_type, osm_id)
left join {{ ref('region_leads') }} as leads using (noco_record_id)
where mappings.active

union all

select
    null as mapping_id,
    proposed.noco_record_id,
    proposed.osm_type,
    proposed.osm_id,
    case when proposed.match_rank <= 2 then 'exact' else 'high_confidence' end as adoption_outcome,
    'rank_' || proposed.match_rank as adoption_rule,
    proposed.confidence,
    true as has_lead,
    case
        when proposed.match_rank > 2 then {{ pair_evidence('leads', 'table_rows', 'objects') }}
        -- Only the ids were compared.
        else jsonb_build_object(
            'lead', {{ shown_values('table_rows') }},
            'named_objects', {{ named_objects('leads') }},
            'normalized', jsonb_build_object('object', {{ osm_ref('proposed.osm_type', 'proposed.osm_id') }})
        )
    end || jsonb_build_object(
        'matched_fields', proposed.matched_fields,
        'stamp', jsonb_build_object('by', table_rows.updated_by, 'at', table_rows.updated_at)
    ) as evidence_json
from {{ ref('proposed_adoptions') }} as proposed
inner join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
inner join {{ ref('region_leads') }} as leads using (noco_record_id)
inner join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
where proposed.collisions = '{}' and not proposed.is_remap
