{{ config(materialized='lasting_view', tags=['analysis']) }}

select
    leads.noco_record_id,
    fields.key as field,
    fields.value ->> 'class' as provenance_class,
    fields.value ->> 'evidence' as evidence,
    leads.record ->> fields.key as held_value,
    leads.relationships #> '{baseline,values}' ->> fields.key as baseline_value
from ({{ leads_with_evidence() }}) as leads
cross join jsonb_each({{ function('field_provenance') }}(leads.record, leads.relationships)) as fields
