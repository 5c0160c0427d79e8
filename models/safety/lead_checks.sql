{{ config(materialized='lasting_view', tags=['analysis']) }}

with leads as not materialized (
    {{ leads_with_evidence() }}
)

select
    leads.noco_record_id,
    checks.place as check_number,
    checks.answer ->> 'check' as safety_check,
    checks.answer ->> 'result' as result,
    array(select jsonb_array_elements_text(checks.answer -> 'reasons')) as reasons
from leads
cross join jsonb_array_elements({{ function('lead_safety') }}(leads.record, leads.relationships, false) -> 'checks')
    with ordinality as checks (answer, place)
