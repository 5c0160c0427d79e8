{{ config(pre_hook=prefer_hash_joins()) }}

with asked as (
    select distinct noco_record_id from {{ ref('questions') }}
),

held as (
    select distinct noco_record_id from {{ ref('candidates') }}
    where holds_lead
),

taken as (
    select osm_type, osm_id from {{ ref('lead_mappings') }}
)

select
    noco_record_id,
    case
        when replaced.noco_record_id is not null then null
        when mappings.noco_record_id is null
            then case
                when asked.noco_record_id is not null then 'open_question'
                when leads.has_own_id and not leads.is_own_id_here then 'id_not_found'
                when taken.osm_id is not null then 'duplicate'
                else 'no_object'
            end
        when not owned.is_mostly_owned
            then case
                when owned.unnamed_user is not null then 'unnamed_user'
                when starts_with(owned.main_evidence, 'downstream use') then 'downstream_unknown'
                when owned.main_class = 'enrichment_owned' then 'in_use'
                when owned.main_class = 'manual_owned' then 'edited'
                else 'unproven'
            end
        when held.noco_record_id is not null then 'open_question'
        when presence.completeness_status <> 'complete' then 'absence_uncertain'
        when traced.object_state in ('unnamed', 'unknown_kind') then traced.object_state
    end as limited_by,
    owned.unnamed_user,
    coalesce(traced.object_state = 'business' and wanted.osm_id is null, false) as is_outside_profiles
from {{ ref('int_leads_inspected') }} as leads
left join {{ ref('lead_mappings') }} as mappings using (noco_record_id)
left join {{ ref('int_leads_replaced') }} as replaced using (noco_record_id)
left join {{ ref('int_leads_traced') }} as traced using (noco_record_id)
left join {{ ref('int_leads_owned') }} as owned using (noco_record_id)
left join asked using (noco_record_id)
left join held using (noco_record_id)
left join taken on leads.osm_type = taken.osm_type and leads.osm_id = taken.osm_id
left join {{ ref('source_presence') }} as presence
    on mappings.osm_type = presence.osm_type and mappings.osm_id = presence.osm_id
left join {{ ref('int_objects_wanted') }} as wanted
    on mappings.osm_type = wanted.osm_type and mappings.osm_id = wanted.osm_id
where leads.is_osm_source and not leads.is_trashed and not leads.belongs_elsewhere
