{%- set values = column_array(source_value_fields()) -%}
with held_deletes as (
    select noco_record_id, holds from ({{ drafted_actions() }}) as drafts
    where kind = 'delete' and holds <> '{}'
),

asked as (
    select distinct noco_record_id from {{ ref('questions') }}
),

held as (
    select distinct noco_record_id from {{ ref('answered_doubts') }}
    where holds_lead
),

taken as (
    select osm_type, osm_id from {{ ref('lead_mappings') }}
),

-- Use downstream claims only the values that there are, but that is all which a refresh could keep current.
claimed as (
    select
        noco_record_id,
        case
            when bool_or(is_by_unnamed_user) then 'unnamed_user'
            when bool_or(reason = 'downstream_unknown') then 'downstream_unknown'
            when bool_or(reason in ('used_downstream', 'generated_asset')) then 'in_use'
            else case mode() within group (order by provenance_class collate "C")
                when 'enrichment_owned' then 'in_use'
                when 'manual_owned' then 'edited'
                else 'unproven'
            end
        end as limited_by,
        min(subject collate "C") filter (where is_by_unnamed_user) collate "default" as unnamed_user
    from {{ ref('field_claims') }}
    where reason not in ('other_source', 'no_source') and coalesce(field = any({{ values }}), true)
    group by noco_record_id
    having
        bool_or(field is null or reason in ('used_downstream', 'generated_asset'))
        or count(distinct field) * 2 > cardinality({{ values }})
),

found as (
    select
        noco_record_id,
        leads.lat,
        leads.lon,
        leads.country,
        case
            when coalesce(mappings.noco_record_id, replaced.noco_record_id) is not null then 1
            when leads.belongs_elsewhere then 4
            when leads.is_own_id_here or duplicates.noco_record_id is not null then 2
            else 3
        end::smallint as claim,
        case
            when not leads.is_osm_source then 'other_source'
            when leads.belongs_elsewhere then 'other_region'
            when replaced.noco_record_id is not null then null
            when mappings.noco_record_id is null
                then case
                    when asked.noco_record_id is not null then 'open_question'
                    when leads.has_own_id and not leads.is_own_id_here then 'id_not_found'
                    when taken.osm_id is not null then 'duplicate'
                    else 'no_object'
                end
            when claimed.limited_by is not null then claimed.limited_by
            when held.noco_record_id is not null then 'open_question'
            when presence.completeness_status <> 'complete' then 'absence_uncertain'
            when fates.object_state in ('unnamed', 'unknown_kind') then fates.object_state
        end as limited_by,
        leads.is_osm_source and not leads.belongs_elsewhere as is_counted,
        case when mappings.noco_record_id is not null then claimed.unnamed_user end as unnamed_user,
        coalesce(leads.is_osm_source and fates.object_state = 'business' and wanted.osm_id is null, false)
            as is_outside_profiles,
        coalesce(
            case when replaced.noco_record_id is not null then {{ words('new_tenant') }} end,
            case when not endings.may_have_moved then endings.gone_reason end
        ) as gone_reason,
        presence.source_presence_state
    from {{ ref('region_leads') }} as leads
    left join {{ ref('lead_mappings') }} as mappings using (noco_record_id)
    left join {{ ref('replaced_leads') }} as replaced using (noco_record_id)
    left join {{ ref('lead_duplicates') }} as duplicates using (noco_record_id)
    left join {{ ref('object_fates') }} as fates using (noco_record_id)
    left join {{ ref('lead_fates') }} as endings using (noco_record_id)
    left join claimed using (noco_record_id)
    left join asked using (noco_record_id)
    left join held using (noco_record_id)
    left join taken on leads.osm_type = taken.osm_type and leads.osm_id = taken.osm_id
    left join (
        -- A profile takes a business outside the region's area too, although it gets no new lead.
        select distinct osm_type, osm_id from {{ ref('profile_eligibility') }}
        where coalesce(rule_evidence_json ->> 'state_inside', eligibility_state) = 'active'
    ) as wanted
        on mappings.osm_type = wanted.osm_type and mappings.osm_id = wanted.osm_id
    left join {{ ref('source_presence') }} as presence
        on mappings.osm_type = presence.osm_type and mappings.osm_id = presence.osm_id
    where not leads.is_trashed
)

select
    noco_record_id,
    found.lat,
    found.lon,
    found.country,
    found.claim,
    found.limited_by,
    found.is_counted,
    found.unnamed_user,
    found.is_outside_profiles,
    found.gone_reason,
    case
        when found.gone_reason is null then null
        when protections.reasons <> '{}' then array_to_string(protections.reasons, ', ')
        when (found.source_presence_state is distinct from 'stale_confirmed') then {{ words('still_on_map') }}
        else coalesce(array_to_string(held_deletes.holds, ', '), {{ words('delete_waits') }})
    end as kept_because
from found
left join {{ ref('lead_protections') }} as protections using (noco_record_id)
left join held_deletes using (noco_record_id)
