with undecided as (
    select
        *,
        bool_or(kind in ('collision', 'remap')) over (partition by osm_type, osm_id) as is_object_contested
    from {{ ref('candidates') }}
    where decision is null and kind <> 'unmatched'
),

weighed as (
    select
        undecided.*,
        case
            -- Nobody need say which row is the better "Villa 12".
            when undecided.kind not in ('reused_id', 'ended') and objects.why_no_business is not null then null
            when undecided.holds_lead and leads.is_osm_source then 'holds a lead'
            when wanted.osm_id is not null and undecided.kind = 'reused_id' then 'holds a create'
            when taken.has_lead then null
            when leads.is_osm_source and undecided.proposed_outcome is not null then 'would keep a lead current'
            -- Whoever wins the object, this likeness then holds nothing.
            when undecided.kind = 'match' and undecided.is_object_contested then null
            when wanted.osm_id is not null and undecided.holds_create then 'holds a create'
        end as stake
    from undecided
    left join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
    left join {{ ref('wanted_objects') }} as wanted using (osm_type, osm_id)
    left join {{ ref('lead_mappings') }} as taken using (osm_type, osm_id)
    left join {{ ref('region_leads') }} as leads on undecided.noco_record_id = leads.noco_record_id
)

select
    fingerprint,
    kind,
    noco_record_id,
    osm_type,
    osm_id,
    stake,
    ledger.question_key(kind, fingerprint, noco_record_id, osm_type::text, osm_id, collision_details_json)
        as question_key
from weighed
where stake is not null
