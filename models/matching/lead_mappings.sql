with objects as not materialized (
    select * from {{ ref('int_objects_keyed') }}
),

leads as not materialized (
    select * from {{ ref('int_leads_inspected') }}
)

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
inner join objects using (osm_type, osm_id)
left join leads using (noco_record_id)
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
    {{ pair_evidence('leads', 'table_rows', 'objects') }} || jsonb_build_object(
        'matched_fields', proposed.matched_fields,
        'stamp', jsonb_build_object('by', table_rows.updated_by, 'at', table_rows.updated_at)
    ) as evidence_json
from {{ ref('int_adoptions_proposed') }} as proposed
inner join objects using (osm_type, osm_id)
inner join leads using (noco_record_id)
inner join {{ source('raw', 'lead') }} as table_rows on proposed.noco_record_id = table_rows.id
where proposed.collisions = '{}' and not proposed.is_remap
