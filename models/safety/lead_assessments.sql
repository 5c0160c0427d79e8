with evidenced as (
    select
        *,
        {{ function('lead_evidence') }}(record, osm_type, osm_id, null) || planned_evidence as relationships
    from {{ ref('leads_to_assess') }} as leads
    {{ computed_once() }}
),

assessed as (
    select
        noco_record_id,
        osm_type,
        osm_id,
        is_live,
        is_cleanup,
        is_questioned,
        payload_snapshot_id,
        payload,
        offered,
        gone_reason,
        record,
        relationships,
        {{ function('field_provenance') }}(record, relationships) as provenance,
        case
            when is_cleanup or not is_live then {{ function('lead_safety') }}(record, relationships, is_cleanup)
        end as safety
    from evidenced
    {{ computed_once() }}
)

select
    *,
    safety ->> 'decision' as decision,
    (
        select string_agg(answer ->> 'check', ', ' order by place)
        from jsonb_array_elements(safety -> 'checks') with ordinality as checks (answer, place)
        where answer ->> 'result' <> 'passed'
    ) as failed_checks,
    (
        select jsonb_object_agg(class, fields)
        from (
            select value ->> 'class' as class, array_agg(key order by key collate "C") as fields
            from jsonb_each(provenance)
            where value ->> 'class' <> 'unchanged_source_owned'
            group by 1
        ) as classes
    ) as fields_by_class
from assessed
