{{ config(materialized='lasting_view') }}

with checks as (
    select * from unnest({{ column_array(safety_checks()) }}) with ordinality as listed (safety_check, check_number)
)

select
    leads.noco_record_id,
    checks.check_number,
    checks.safety_check,
    -- `unknown` sorts after `protected`, and outranks it.
    coalesce(found.result, 'passed') as result,
    coalesce(found.reasons, '{}') as reasons,
    coalesce(found.codes, '{}') as codes
from {{ ref('lead_evidence') }} as leads
cross join checks
cross join lateral (
    select
        max(objections.result collate "C") collate "default" as result,
        array_agg(words order by words collate "C") as reasons,
        array_agg(objections.reason order by words collate "C") as codes
    from {{ ref('lead_objections') }} as objections
    cross join concat_ws(
        ': ',
        {{ with_names_quoted('objections.fields') }},
        {{ function('in_words') }}(objections.reason, objections.subject)
    ) as words
    where objections.noco_record_id = leads.noco_record_id and objections.safety_check = checks.safety_check
) as found
