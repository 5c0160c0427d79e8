with refresh_verdict as (
    select
        case
            when claimed = '{}' then '{}'
            else jsonb_build_object('reason', 'fields_claimed', 'why', array_to_string(claimed, ', '))
        end as verdict
    from {{ function('claimed_fields') }}(written, relationships) as claimed
),

delete_verdict as (
    select
        case
            when safety ->> 'decision' = 'safe_to_delete' then jsonb_build_object('safety', safety)
            else jsonb_build_object(
                'reason', case when safety ->> 'decision' = 'protected' then 'protected' else 'safety_unknown' end,
                'why', array_to_string(array(select jsonb_path_query(safety, '$.checks[*].reasons[*]') #>> '{}'), '; ')
            )
        end as verdict
    from {{ function('lead_safety') }}(record, relationships, waive_staleness) as safety
)

select
    case
        when record is null or record -> '__nc_deleted' = 'true' then '{"reason": "lead_gone"}'
        -- Someone's own value goes back whatever claims the field, unless the field has changed again.
        when kind = 'put_back' then case when record @> planned then '{}' else '{"reason": "lead_changed"}' end::jsonb
        when is_mapped is not true then '{"reason": "mapping_ended"}'
        -- A row's place in a view is no edit.
        when (record - 'nc_order' = planned - 'nc_order') is not true
            then jsonb_build_object(
                'reason', 'lead_changed',
                'why', nullif(array_to_string({{ function('differing_fields') }}(planned, record), ', '), '')
            )
        when new_comments is null then '{"reason": "comments_unreadable"}'
        when new_comments > 0 then '{"reason": "commented"}'
        when kind = 'refresh' then (select refresh_verdict.verdict from refresh_verdict)
        else (select delete_verdict.verdict from delete_verdict)
    end
