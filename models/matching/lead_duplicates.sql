select
    link_id,
    noco_record_id,
    duplicate_of,
    osm_type,
    osm_id,
    link_rule,
    confidence,
    null::text as compared_hash,
    null::jsonb as evidence_json
from {{ ref('standing_duplicates') }}

union all

select
    null as link_id,
    proposed.noco_record_id,
    proposed.mapped_record_id as duplicate_of,
    proposed.osm_type,
    proposed.osm_id,
    'rank_' || proposed.match_rank as link_rule,
    proposed.confidence,
    leads.compared_hash,
    {{ pair_evidence('leads', 'table_rows', 'objects') }}
    || jsonb_build_object('matched_fields', proposed.matched_fields) as evidence_json
from {{ ref('proposed_adoptions') }} as proposed
inner join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
inner join {{ ref('region_leads') }} as leads using (noco_record_id)
inner join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
where proposed.is_duplicate
