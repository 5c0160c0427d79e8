with taken as materialized (
    select
        {{ function('differing_fields') }}(values_after, record)
        || {{ function('claimed_fields') }}(values_after, relationships) as fields
),

refreshed as (
    select
        earlier.key as field,
        earlier.value as earlier_value,
        {{ column_owners() }} ->> earlier.key in ('source_tags', 'ride_along') as rides_along,
        earlier.key = any(taken.fields) as is_taken
    from jsonb_each(values_before) as earlier
    cross join taken
),

-- A field goes back if it still holds what was written and is still the source's.
reversed_refresh as (
    select
        case
            when bool_or(not is_taken and not rides_along)
                then jsonb_build_object(
                        'kind', 'refresh',
                        'values_before', jsonb_object_agg(field, record -> field) filter (where not is_taken),
                        'values_after', jsonb_object_agg(field, earlier_value) filter (where not is_taken)
                    )
            else '{}'
        end
        || case
            when bool_or(is_taken)
                then jsonb_build_object(
                        'reason', 'fields_claimed',
                        'why', string_agg(field, ', ' order by field collate "C") filter (where is_taken)
                    )
            else '{}'
        end as step
    from refreshed
),

reversed_create as (
    select
        case
            when obstacle ? 'reason' then obstacle
            else obstacle || jsonb_build_object('kind', 'delete', 'values_before', record, 'values_after', '{}'::jsonb)
        end as step
    from {{ function('write_obstacle') }}('delete', '{}', as_left, record, relationships, is_mapped, 0, true)
        as obstacle
)

select case
    when kind = 'refresh' and is_written_again then '{"reason": "written_again"}'
    when kind <> 'delete' and record is not null and is_mapped is not true then '{"reason": "mapping_ended"}'
    when kind = 'delete' and has_other_lead
        then jsonb_build_object('reason', 'duplicate', 'why', {{ words('already_followed') }})
    when kind = 'delete' and record -> '__nc_deleted' in ('false', 'null') then '{"reason": "already_back"}'
    when kind = 'delete'
        then jsonb_build_object(
                'kind', 'restore',
                'values_before', '{}'::jsonb,
                'values_after', values_before - array[
                    'id', 'created_at', 'updated_at', 'created_by', 'updated_by', 'nc_row_meta', '__nc_deleted',
                    'extra_json'
                ]
            )
    when record is null or record -> '__nc_deleted' = 'true' then '{"reason": "lead_gone"}'
    when kind = 'refresh' then (select reversed_refresh.step from reversed_refresh)
    else (select reversed_create.step from reversed_create)
end
