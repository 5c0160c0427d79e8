select array(
    select {{ osm_ref('object_type', 'object_id') }} where object_id is not null
    union
    select {{ osm_ref('mappings.osm_type', 'mappings.osm_id') }}
    from {{ source('ledger', 'noco_lead_mapping') }} as mappings
    where mappings.noco_record_id = lead_id and coalesce(mappings.ended_reason, '') not in ('detached', 'withdrawn')
    order by 1
)
