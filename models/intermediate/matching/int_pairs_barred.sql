select distinct on (noco_record_id, osm_type, osm_id) *
from (
    select noco_record_id, osm_type, osm_id, null as rejected_kind
    from {{ ref('stg_mappings') }}
    where ended_reason = 'detached'
    union all
    select decided.noco_record_id, decided.osm_type, decided.osm_id, decided.kind as rejected_kind
    from {{ ref('stg_decided_candidates') }} as decided
    inner join {{ ref('int_leads_inspected') }} as leads using (noco_record_id)
    left join {{ ref('int_objects_keyed') }} as objects
        on decided.osm_type = objects.osm_type and decided.osm_id = objects.osm_id
    where
        decided.decision = 'rejected'
        and decided.kind in ('match', 'collision', 'remap')
        and decided.compared_hash = {{ pair_hash('leads', 'objects') }}
) as bars
order by noco_record_id asc, osm_type asc, osm_id asc, rejected_kind asc nulls first
