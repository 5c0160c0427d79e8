with last_mappings as (
    select distinct on (noco_record_id, osm_type, osm_id) * from {{ ref('stg_mappings') }}
    where noco_record_id in (
        select ended.noco_record_id from {{ ref('stg_mappings') }} as ended
        where ended.ended_reason in ('detached', 'replaced')
    )
    order by noco_record_id asc, osm_type asc, osm_id asc, mapping_id desc
),

last_links as (
    select distinct on (noco_record_id, osm_type, osm_id) * from {{ source('ledger', 'duplicate_link') }}
    where noco_record_id in (
        select ended.noco_record_id from {{ source('ledger', 'duplicate_link') }} as ended
        where ended.ended_reason = 'detached'
    )
    order by noco_record_id asc, osm_type asc, osm_id asc, id desc
)

select noco_record_id, osm_type, osm_id, min(ended_reason) as ended_reason, min(rejected_kind) as rejected_kind
from (
    select noco_record_id, osm_type, osm_id, ended_reason, null as rejected_kind
    from last_mappings
    where ended_reason in ('detached', 'replaced')
    union all
    select noco_record_id, osm_type::text, osm_id, null as ended_reason, null as rejected_kind
    from last_links
    where ended_reason = 'detached'
    union all
    select decided.noco_record_id, decided.osm_type, decided.osm_id, null as ended_reason, decided.kind as rejected_kind
    from {{ ref('stg_decided_candidates') }} as decided
    inner join {{ ref('region_leads') }} as leads using (noco_record_id)
    inner join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
    left join {{ ref('object_payloads') }} as objects
        on decided.osm_type = objects.osm_type and decided.osm_id = objects.osm_id
    where
        decided.decision = 'rejected'
        and decided.kind in ('match', 'collision', 'remap')
        and {{ answer_stands(
            'decided', pair_hash('leads', 'objects'), pair_evidence('leads', 'table_rows', 'objects')
        ) }}
) as bars
group by noco_record_id, osm_type, osm_id
