{{ kept(['noco_record_id'], follows=['int_leads_versioned']) }}
{{ config(pre_hook=prefer_hash_joins()) }}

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
)

-- Safety and provenance take milliseconds a lead, so one lead is asked for all that bear the same marks: what
-- those functions weigh, without the values and times that are a lead's own.
select
    leads.noco_record_id,
    md5(row(
        table_rows.source, leads.is_trashed, leads.workflow_columns, leads.other_source_columns = '{}',
        array(select key from jsonb_each(table_rows.extra_json) where {{ has_value('value') }}),
        table_rows.extra_json is null, table_rows.job_status, coalesce(table_rows.business_status, '') = '',
        coalesce(table_rows.website, '') = '',
        translate(table_rows.source_bbox_json, '0123456789.-', ''),
        table_rows.created_by, table_rows.updated_by,
        table_rows.updated_at > table_rows.created_at + interval '2 s',
        {{ function('row_meta_pattern') }}(table_rows.nc_row_meta),
        comments.noco_record_id is null, versioned.is_used_downstream,
        logged.changes, written_by_us.kinds,
        mappings.adoption_rule, baselines.evidence -> 'proofs',
        assessed.provenance, jsonb_path_query_array(assessed.relationships, '$.changes[*].by')
    )::text)::uuid as pattern
from {{ touched(ref('int_leads_inspected')) }} as leads
cross join {{ row_by_key(source('raw', 'lead'), 'id', 'leads') }} as table_rows
left join {{ ref('int_leads_versioned') }} as versioned using (noco_record_id)
left join {{ ref('lead_mappings') }} as mappings using (noco_record_id)
left join {{ ref('int_baselines_current') }} as baselines using (noco_record_id)
left join {{ ref('lead_assessments') }} as assessed using (noco_record_id)
left join {{ source('raw', 'lead_comment') }} as comments using (noco_record_id)
left join logged using (noco_record_id)
left join written_by_us using (noco_record_id)
where not leads.belongs_elsewhere
