-- The snapshot does not show what `apply` has written since.
with written as (
    select distinct on (journal.noco_record_id)
        journal.noco_record_id,
        journal.record_json as record,
        actions.kind = 'delete' as is_deleted
    from {{ source('ledger', 'write_journal') }} as journal
    inner join {{ source('ledger', 'action') }} as actions on journal.action_id = actions.id
    where
        journal.event = 'applied'
        and journal.id > (select max(snapshots.journal_mark) from {{ source('raw', 'lead_snapshot') }} as snapshots)
    order by journal.noco_record_id asc, journal.id desc
),

leads as (
    select
        standings.*,
        {%- for column in ['name', 'category', 'address', 'city', 'phone', 'website', 'source', 'business_status'] %}
        case
            when written.noco_record_id is null then table_rows.{{ column }} else written.record ->> '{{ column }}'
        end as {{ column }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ source('ledger', 'lead_standing') }} as standings
    left join {{ source('raw', 'lead') }} as table_rows on standings.noco_record_id = table_rows.id
    left join written on standings.noco_record_id = written.noco_record_id
    where coalesce(not written.is_deleted, table_rows.id is not null and table_rows.__nc_deleted is not true)
)

select
    leads.noco_record_id,
    leads.region_id as region,
    mappings.osm_type::text as osm_type,
    mappings.osm_id,
    presence.source_presence_state as presence,
    leads.gone_reason is not null
    or coalesce(leads.business_status ~* '^ *(permanently[ _-]?)?closed([ _-]?permanently)? *$', false) as is_closed,
    duplicates.duplicate_of,
    leads.limited_by is null and (mappings.active or leads.gone_reason is not null) is true as is_kept_current,
    coalesce((objects.source_payload_json ->> 'lat')::double precision, leads.lat) as lat,
    coalesce((objects.source_payload_json ->> 'lon')::double precision, leads.lon) as lon,
    leads.limited_by,
    leads.gone_reason,
    leads.name,
    leads.category,
    leads.address,
    leads.city,
    leads.country,
    leads.phone,
    leads.website,
    leads.source
from leads
left join {{ source('ledger', 'noco_lead_mapping') }} as mappings
    on
        leads.noco_record_id = mappings.noco_record_id and mappings.active
        and mappings.noco_table_id = (select settings.noco_table_id from {{ source('raw', 'setting') }} as settings)
left join {{ source('ledger', 'osm_source_presence') }} as presence
    on
        leads.region_id = presence.region_id
        and mappings.osm_type = presence.osm_type and mappings.osm_id = presence.osm_id
left join {{ source('ledger', 'osm_source_object') }} as objects
    on mappings.osm_type = objects.osm_type and mappings.osm_id = objects.osm_id
left join {{ source('ledger', 'duplicate_in_force') }} as duplicates on leads.noco_record_id = duplicates.noco_record_id
