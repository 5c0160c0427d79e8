with examples as (
    select
        patterned.example_id,
        mappings.osm_type,
        mappings.osm_id,
        raw.lead_record(table_rows) as record,
        assessed.relationships,
        case
            when baselines.noco_record_id is not null
                then jsonb_build_object('values', baselines.field_values, 'evidence', baselines.evidence)
        end as baseline
    from (select distinct example_id from {{ ref('int_leads_patterned') }}) as patterned
    inner join {{ source('raw', 'lead') }} as table_rows on patterned.example_id = table_rows.id
    left join {{ ref('lead_mappings') }} as mappings on patterned.example_id = mappings.noco_record_id
    left join {{ ref('int_baselines_current') }} as baselines on patterned.example_id = baselines.noco_record_id
    left join {{ ref('lead_assessments') }} as assessed on patterned.example_id = assessed.noco_record_id
    {{ computed_once() }}
)

select
    example_id,
    record,
    coalesce(relationships, {{ function('lead_evidence') }}(record, osm_type, osm_id, null))
    || jsonb_build_object('baseline', baseline) as relationships
from examples
