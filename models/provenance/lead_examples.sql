with logged as (
    select
        noco_record_id,
        array_agg(distinct row(origin, changed_by, changed_fields, previous_by, changed_at is null)::text) as changes
    from {{ source('ledger', 'lead_change') }}
    group by noco_record_id
),

written_by_us as (
    select journal.noco_record_id, array_agg(distinct actions.kind) as kinds
    from {{ source('ledger', 'write_journal') }} as journal
    inner join {{ source('ledger', 'action') }} as actions on journal.action_id = actions.id
    where journal.event = 'applied'
    group by journal.noco_record_id
),

used_downstream as (
    select distinct noco_record_id
    from (select noco_record_id, unnest(downstream_keys) as key_hash from {{ ref('region_leads') }}) as leads
    inner join {{ ref('downstream_uses') }} as uses on leads.key_hash = {{ token_hash('uses.match_key') }}
),

-- Safety and provenance take milliseconds a lead, so one lead is asked for all that bear the same marks: what
-- those functions weigh, without the values and times that are a lead's own.
alike as materialized (
    select
        noco_record_id,
        min(noco_record_id) over (partition by {{ token_hash(
            "row(
                comments.noco_record_id is null, used_downstream.noco_record_id is null,
                logged.changes, written_by_us.kinds,
                mappings.adoption_rule, jsonb_hash_extended(baselines.evidence -> 'proofs', 0),
                jsonb_hash_extended(assessed.provenance, 0),
                jsonb_path_query_array(assessed.relationships, '$.changes[*].by')
            )::text",
            'leads.row_marks'
        ) }}) as example_id
    from {{ ref('region_leads') }} as leads
    left join {{ ref('lead_mappings') }} as mappings using (noco_record_id)
    left join {{ ref('lead_baselines') }} as baselines using (noco_record_id)
    left join {{ ref('lead_assessments') }} as assessed using (noco_record_id)
    left join {{ source('raw', 'lead_comment') }} as comments using (noco_record_id)
    left join used_downstream using (noco_record_id)
    left join logged using (noco_record_id)
    left join written_by_us using (noco_record_id)
    where not leads.belongs_elsewhere
),

examples as (
    select
        alike.noco_record_id,
        table_rows.record,
        coalesce(
            assessed.relationships,
            {{ function('lead_evidence') }}(table_rows.record, mappings.osm_type, mappings.osm_id, null)
        ) || jsonb_build_object('baseline', case
            when baselines.noco_record_id is not null
                then jsonb_build_object('values', baselines.field_values, 'evidence', baselines.evidence)
        end) as relationships
    from alike
    left join {{ ref('lead_mappings') }} as mappings using (noco_record_id)
    left join {{ ref('lead_baselines') }} as baselines using (noco_record_id)
    left join {{ ref('lead_assessments') }} as assessed using (noco_record_id)
    cross join {{ row_by_key(ref('stg_leads'), 'alike') }} as table_rows
    where alike.noco_record_id = alike.example_id
)

select noco_record_id, alike.example_id, examples.record, examples.relationships
from alike
left join examples using (noco_record_id)
