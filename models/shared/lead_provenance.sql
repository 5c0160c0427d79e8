{#- A view, since its rows are worked out only for the leads that a query asks about. It reads no rebuilt table. -#}
{{ config(materialized='lasting_view') }}

select
    mappings.noco_record_id,
    fields.key as field,
    fields.value ->> 'class' as provenance_class,
    fields.value ->> 'evidence' as evidence,
    fields.value ->> 'reason' as reason
from {{ source('ledger', 'noco_lead_mapping') }} as mappings
inner join {{ source('raw', 'lead') }} as table_rows on mappings.noco_record_id = table_rows.id
cross join jsonb_each({{ function('recorded_relationships') }}(raw.lead_record(table_rows), null) -> 'provenance')
    as fields
where mappings.active
