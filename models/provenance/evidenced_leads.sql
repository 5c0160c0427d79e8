{{ config(materialized='lasting_view', tags=['analysis']) }}

with questions as (
    {{ holding_questions() }}
)

select noco_record_id, snapshot_row.record, gathered.relationships
from {{ ref('region_leads') }} as leads
left join {{ ref('lead_mappings') }} as mappings using (noco_record_id)
left join {{ ref('lead_baselines') }} as baselines using (noco_record_id)
left join {{ ref('lead_assessments') }} as assessed using (noco_record_id)
left join questions using (noco_record_id)
left join {{ ref('source_presence') }} as presence
    on mappings.osm_type = presence.osm_type and mappings.osm_id = presence.osm_id
-- Lateral, so that a query which filters by lead works out only that lead.
cross join lateral (
    select record from {{ ref('stg_leads') }} as table_rows
    where table_rows.noco_record_id = leads.noco_record_id
    {{ computed_once() }}
) as snapshot_row
cross join lateral (
    select
        coalesce(
            assessed.relationships,
            {{ function('lead_evidence') }}(snapshot_row.record, mappings.osm_type, mappings.osm_id, null)
            || {{ planned_evidence('mappings', 'baselines', 'presence', 'questions') }}
        ) as relationships
    {{ computed_once() }}  -- noqa: PRS
) as gathered
where not leads.belongs_elsewhere
