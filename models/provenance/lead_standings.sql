{{ config(pre_hook=prefer_hash_joins()) }}

with held as (
    select noco_record_id, holds from {{ ref('held_actions') }}
    where kind = 'delete'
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
            else coverage.limited_by
        end as limited_by,
        case
            when replaced.noco_record_id is not null then 'another business has its place'
            when traced.gone_reason is not null then traced.gone_reason
            when presence.source_presence_state = 'stale_confirmed' then 'its object is confirmed gone'
            when objects.is_live and objects.is_closed then 'its object is tagged as closed'
        end as gone_reason,
        presence.source_presence_state
    from {{ ref('int_leads_inspected') }} as leads
    left join {{ ref('lead_mappings') }} as mappings using (noco_record_id)
    left join {{ ref('int_leads_replaced') }} as replaced using (noco_record_id)
    left join {{ ref('lead_duplicates') }} as duplicates using (noco_record_id)
    left join {{ ref('lead_coverage') }} as coverage using (noco_record_id)
    left join {{ ref('int_leads_traced') }} as traced using (noco_record_id)
    left join {{ ref('source_presence') }} as presence
        on mappings.osm_type = presence.osm_type and mappings.osm_id = presence.osm_id
    left join {{ ref('int_objects_seen') }} as objects
        on mappings.osm_type = objects.osm_type and mappings.osm_id = objects.osm_id
    where not leads.is_trashed
)

select
    noco_record_id,
    found.lat,
    found.lon,
    found.country,
    found.claim,
    found.limited_by,
    found.gone_reason,
    case
        when found.gone_reason is null then null
        -- A replaced lead has no mapping, which says nothing of who worked on it.
        when found.source_presence_state is null and protections.reasons = '{no baseline}'
            then 'its object is still in OSM'
        when protections.reasons <> '{}' then array_to_string(protections.reasons, ', ')
        when (found.source_presence_state is distinct from 'stale_confirmed') then 'its object is still in OSM'
        else coalesce(array_to_string(held.holds, ', '), 'its delete waits for a person')
    end as kept_because
from found
left join {{ ref('lead_protections') }} as protections using (noco_record_id)
left join held using (noco_record_id)
