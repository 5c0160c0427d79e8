with eligibility as not materialized (
    select * from {{ ref('profile_eligibility') }}
),

-- Asked for by `plan --cleanup`. A lead that any other profile or region still wants stays.
out_of_scope as (
    select osm_type, osm_id from eligibility
    where profile_id = {{ cleanup_profile() }} and eligibility_state = 'out_of_scope'
    except
    select osm_type, osm_id from eligibility
    where eligibility_state in ('active', 'pending_review')
    except
    select osm_type, osm_id from {{ source('ledger', 'osm_profile_eligibility') }}
    where
        {{ cleanup_profile() }} is not null
        and region_id <> {{ this_region() }} and eligibility_state in ('active', 'pending_review')
),

questions as (
    select noco_record_id, array_agg(distinct kind) filter (where decision is null) as open_kinds
    from {{ ref('candidates') }}
    where holds_lead
    group by noco_record_id
),

changed as (
    select distinct noco_record_id from {{ source('ledger', 'lead_change') }}
)

-- Evidence is gathered only where something could follow from it. `lead_provenance` answers for any lead.
select
    mappings.noco_record_id,
    mappings.osm_type,
    mappings.osm_id,
    objects.is_live,
    objects.is_live and out_of_scope.osm_id is not null as is_cleanup,
    questions.noco_record_id is not null as is_questioned,
    objects.payload_snapshot_id,
    {{ payload_of('objects') }} as payload,
    coalesce(offers.offered, '{}') as offered,
    raw.lead_record(table_rows) as record,
    jsonb_build_object(
        'mapping', {{ mapping_evidence('mappings', 'mappings.mapping_id') }},
        'baseline', jsonb_build_object(
            'id', baselines.baseline_id, 'values', baselines.field_values, 'evidence', baselines.evidence
        ),
        'presence', {{ presence_evidence('presence') }},
        'open_questions', coalesce(questions.open_kinds, '{}')
    ) as planned_evidence
from {{ ref('lead_mappings') }} as mappings
inner join {{ ref('int_objects_seen') }} as objects using (osm_type, osm_id)
inner join {{ ref('source_presence') }} as presence using (osm_type, osm_id)
inner join {{ ref('int_baselines_current') }} as baselines using (noco_record_id)
inner join {{ source('raw', 'lead') }} as table_rows on mappings.noco_record_id = table_rows.id
left join {{ ref('int_changes_offered') }} as offers using (noco_record_id)
left join questions using (noco_record_id)
left join changed using (noco_record_id)
left join out_of_scope on mappings.osm_type = out_of_scope.osm_type and mappings.osm_id = out_of_scope.osm_id
where
    not objects.is_live
    or offers.noco_record_id is not null
    or changed.noco_record_id is not null
    or out_of_scope.osm_id is not null
