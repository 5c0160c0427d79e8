{{ config(indexes=[{'columns': ['noco_record_id']}]) }}

with baselines as not materialized (
    select * from {{ source('ledger', 'noco_source_baseline') }}
    where superseded_at is null
),

last_ended as (
    select distinct on (noco_record_id) * from {{ ref('stg_mappings') }}
    where ended_reason in ('remapped', 'replaced', 'detached', 'withdrawn')
    order by noco_record_id asc, mapping_id desc
),

without_baseline as materialized (
    select * from {{ ref('lead_mappings') }} as mappings
    where mappings.has_lead and not exists (select 1 from baselines where baselines.mapping_id = mappings.mapping_id)
),

unproven as (
    select
        mappings.noco_record_id,
        mappings.adoption_outcome,
        objects.payload_snapshot_id,
        {{ payload_of('objects') }} as payload,
        earlier.id as previous_baseline_id,
        case
            -- A row that is remapped, or attached again, keeps its proofs.
            when earlier.id is not null
                then jsonb_build_object(
                    'values', earlier.source_owned_field_values, 'evidence', earlier.provenance_evidence_json
                )
            else {{ function('prove_baseline') }}(
                {{ source_record('table_rows') }},
                {{ function('tags_history') }}(mappings.osm_type, mappings.osm_id, null),
                array[
                    {{ osm_ref('mappings.osm_type', 'mappings.osm_id') }},
                    case
                        when mappings.adoption_outcome = 'remapped' then {{ osm_ref('leads.osm_type', 'leads.osm_id') }}
                    end
                ]
            )
        end as baseline,
        -- A default is nobody's work, and nobody can have cleared a field that has no column.
        case when {{ unwritten_values() }} <> '{}' then (
            select coalesce(jsonb_object_agg(key, coalesce(value, '')), '{}')
            from jsonb_each_text({{ source_record('table_rows') }} - 'source')
            where {{ unwritten_values() }} -> key ? coalesce(value, '')
        ) else '{}' end as unwritten,
        -- An id alone does not show that the object still is the business that the row was made from.
        case
            when mappings.adoption_outcome = 'exact' and leads.is_osm_source
                then coalesce(
                    {{ function('business_name') }}({{ function('json_object_of') }}(table_rows.raw_tags_json)),
                    nullif(left(table_rows.name, 500), '')
                )
            else {{ function('business_name') }}(objects.business_tags)
        end as business_name
    from without_baseline as mappings
    inner join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
    inner join {{ ref('region_leads') }} as leads using (noco_record_id)
    inner join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
    left join last_ended
        on
            mappings.noco_record_id = last_ended.noco_record_id
            and (
                last_ended.ended_reason in ('remapped', 'replaced')
                or (last_ended.osm_type, last_ended.osm_id) = (mappings.osm_type, mappings.osm_id)
            )
    left join baselines as earlier on last_ended.mapping_id = earlier.mapping_id
    {{ computed_once() }}
)

select
    mappings.noco_record_id,
    baselines.id as baseline_id,
    baselines.source_owned_field_values as field_values,
    baselines.provenance_evidence_json as evidence,
    null::bigint as previous_baseline_id,
    null::text as payload_snapshot_id,
    null::jsonb as payload
from {{ ref('lead_mappings') }} as mappings
inner join baselines using (mapping_id)
where mappings.has_lead

union all

select
    noco_record_id,
    null as baseline_id,
    unwritten || (baseline -> 'values') as field_values,
    (baseline -> 'evidence') || jsonb_build_object('business_name', case
        -- A later visit may have merged a new tenant's tags into the row and left its name.
        when adoption_outcome = 'exact' then coalesce(nullif(baseline #>> '{values,name}', ''), business_name)
        else business_name
    end) as evidence,
    previous_baseline_id,
    payload_snapshot_id,
    payload
from unproven
