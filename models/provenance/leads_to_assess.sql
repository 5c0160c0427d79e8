with questions as (
    {{ holding_questions() }}
),

-- Evidence is gathered only where something could follow from it.
chosen as (
    select noco_record_id from {{ ref('offered_values') }}
    union
    select noco_record_id from {{ source('ledger', 'lead_change') }}
    union
    select noco_record_id from {{ ref('lead_mappings') }}
    where (osm_type, osm_id) in (
        select absent.osm_type, absent.osm_id from {{ ref('object_payloads') }} as absent
        where not absent.is_live
        union all
        select out_of_scope.osm_type, out_of_scope.osm_id from {{ ref('out_of_scope_objects') }} as out_of_scope
    )
)

select
    chosen.noco_record_id,
    mappings.osm_type,
    mappings.osm_id,
    objects.is_live,
    out_of_scope.osm_id is not null as is_cleanup,
    questions.noco_record_id is not null as is_questioned,
    objects.payload_snapshot_id,
    {{ payload_of('objects') }} as payload,
    coalesce(offers.offered, '{}') as offered,
    offers.gone_reason,
    table_rows.record,
    {{ planned_evidence('mappings', 'baselines', 'presence', 'questions') }} as planned_evidence
from chosen
inner join {{ ref('lead_mappings') }} as mappings using (noco_record_id)
inner join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
inner join {{ ref('source_presence') }} as presence using (osm_type, osm_id)
inner join {{ ref('lead_baselines') }} as baselines using (noco_record_id)
inner join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
left join {{ ref('offered_values') }} as offers using (noco_record_id)
left join questions using (noco_record_id)
left join {{ ref('out_of_scope_objects') }} as out_of_scope
    on mappings.osm_type = out_of_scope.osm_type and mappings.osm_id = out_of_scope.osm_id

union all

-- The object's tags are the new tenant's, and must not be merged into the old lead.
select
    mappings.noco_record_id,
    mappings.osm_type,
    mappings.osm_id,
    true as is_live,
    false as is_cleanup,
    false as is_questioned,
    baselines.source_snapshot_id as payload_snapshot_id,
    baselines.source_payload_json || '{"tags": {}}' as payload,
    '{"business_status": "CLOSED"}' as offered,
    'its object has a new tenant' as gone_reason,
    table_rows.record,
    jsonb_build_object(
        'baseline', jsonb_build_object(
            'id', baselines.id,
            'values', baselines.source_owned_field_values,
            'evidence', baselines.provenance_evidence_json
        )
    ) as planned_evidence
from {{ ref('replaced_leads') }} as mappings
inner join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
inner join {{ source('ledger', 'noco_source_baseline') }} as baselines
    on mappings.mapping_id = baselines.mapping_id and baselines.superseded_at is null
where table_rows.source = 'OSM' and (table_rows.business_status is distinct from 'CLOSED')
