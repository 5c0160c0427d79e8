with findings as materialized (
    select
        examples.example_id,
        coalesce(examples.record ->> 'source', '') <> '' as names_source,
        examples.relationships #> '{baseline,values}' is not null as has_baseline,
        checks.answer ->> 'check' as safety_check,
        reason
    from {{ ref('lead_examples') }} as examples
    cross join jsonb_array_elements({{ function('lead_safety') }}(record, relationships, true) -> 'checks')
        as checks (answer)
    cross join jsonb_array_elements_text(checks.answer -> 'reasons') as reason
    where examples.noco_record_id = examples.example_id
),

-- `lead_safety` decides. This only gives its findings short names, and one without a name keeps its own words.
named as (
    select distinct
        example_id,
        case
            when reason = 'the source is not OSM'
                then case when names_source then 'another source' else 'unknown source' end
            when reason = 'the lead has no baseline' then 'no baseline'
            when reason = 'the row is in the trash' then 'in the trash'
            when reason = 'the lead has a comment' then 'commented on'
            when reason = 'an added column holds a value' then 'a value in an added column'
            when reason = 'the row meta holds more than stamps' then 'row meta'
            when reason like '% holds a value that is not the source''s' then 'values of another source'
            when reason like '%: not proven at adoption' then 'incomplete baseline'
            when reason ~ ': (a shared user|differs from the baseline)' and has_baseline then 'edited'
            when safety_check = 'manual_edits' and reason not like '% could not be read' then 'edited'
            when safety_check in ('downstream_rows', 'campaigns')
                then case when reason like '% row of %' then 'used downstream' else 'downstream use unknown' end
            -- Mappings and candidates have their own models, and other claims on fields repeat another check.
            when safety_check not in ('source_identity', 'source_values') then reason
        end as label
    from findings
),

listed as (
    select
        example_id,
        array_agg(label order by array_position(array[
            'unknown source', 'another source', 'values of another source', 'in the trash', 'no baseline',
            'incomplete baseline', 'commented on', 'used downstream', 'a value in an added column', 'row meta', 'edited'
        ], label), label collate "C") as labels
    from named
    where label is not null
    group by example_id
)

select noco_record_id, coalesce(listed.labels, '{}') || leads.problems as reasons
from {{ ref('lead_examples') }} as examples
inner join {{ ref('region_leads') }} as leads using (noco_record_id)
left join listed using (example_id)
