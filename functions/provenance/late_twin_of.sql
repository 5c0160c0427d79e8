select max(mappings.id)
from coalesce(
    {{ function('osm_ref_of_url') }}(record ->> 'osm_url'),
    (record ->> 'osm_type') || '/' || (record ->> 'osm_id')
) as named
cross join {{ source('ledger', 'noco_lead_mapping') }} as mappings
inner join {{ source('ledger', 'write_journal') }} as made
    on (mappings.evidence_json ->> 'action_id')::bigint = made.action_id and made.event = 'applied'
where
    mappings.active and mappings.adoption_rule = 'created'
    and mappings.osm_type = split_part(named, '/', 1)
    and mappings.osm_id = {{ function('osm_id_of') }}(split_part(named, '/', 2))
    and mappings.noco_record_id <> (record ->> 'id')::bigint
    and {{ function('differing_fields') }}(made.record_json - 'id', record) = '{}'
    and made.record_json -> 'created_by' = record -> 'created_by'
    -- A person can copy a row too, so a request must have been given up that could still land.
    and exists (
        select 1 from {{ source('ledger', 'write_journal') }} as doubted
        where doubted.action_id = made.action_id and doubted.reason = 'not_written'
    )
    and exists (
        select 1 from {{ source('raw', 'lead') }} as original
        where original.id = mappings.noco_record_id and original.__nc_deleted is not true
    )
