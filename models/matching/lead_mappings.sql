{{ kept(['noco_record_id']) }}

select
    mappings.mapping_id,
    mappings.noco_record_id,
    mappings.osm_type,
    mappings.osm_id,
    mappings.adoption_outcome,
    mappings.adoption_rule,
    mappings.confidence,
    coalesce(not leads.is_trashed, false) as has_lead
from {{ ref('stg_mappings') }} as mappings
inner join {{ ref('int_objects_keyed') }} using (osm_type, osm_id)
left join {{ ref('int_leads_inspected') }} as leads using (noco_record_id)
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
    true as has_lead
from {{ ref('int_adoptions_proposed') }} as proposed
where proposed.collisions = '{}' and not proposed.is_remap
