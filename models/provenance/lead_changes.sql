with leads as not materialized (
    select noco_record_id from {{ ref('region_leads') }}
    where not belongs_elsewhere
),

ours as materialized (
    select
        leads.noco_record_id,
        journal.id as entry,
        'journal' as origin,
        intents.recorded_at as seen_at,
        coalesce(journal.record_json ->> 'updated_by', journal.record_json ->> 'created_by') as changed_by,
        coalesce(journal.record_json ->> 'updated_at', journal.record_json ->> 'created_at')::timestamp as changed_at,
        intents.record_json ->> 'updated_by' as previous_by,
        (intents.record_json ->> 'updated_at')::timestamp as previous_at,
        case
            when actions.kind in ('refresh', 'delete') then array(select jsonb_object_keys(actions.new_values))
        end as fields,
        -- Where we filled a column that was made anew, the lead had a value although its cell was empty.
        (
            select coalesce(jsonb_object_agg(key, coalesce(intents.record_json -> key, value)), '{}')
            from jsonb_each(actions.old_values)
        ) as old_values,
        actions.new_values,
        intents.record_json -> 'nc_row_meta' as old_meta,
        journal.record_json -> 'nc_row_meta' as new_meta
    from leads
    inner join {{ source('ledger', 'write_journal') }} as journal on leads.noco_record_id = journal.noco_record_id
    cross join lateral (
        select
            kind,
            case when kind = 'refresh' then values_before else '{}' end as old_values,
            case when kind = 'refresh' then values_after else '{}' end as new_values
        from {{ source('ledger', 'action') }} as applied
        where applied.id = journal.action_id
        {{ computed_once() }}
    ) as actions
    cross join lateral (
        select * from {{ source('ledger', 'write_journal') }} as sent
        where sent.action_id = journal.action_id and sent.event = 'intent'
        order by sent.id desc limit 1
    ) as intents
    where journal.event = 'applied'
)

select * from ours

union all

select
    noco_record_id,
    logged.id as entry,
    logged.origin,
    logged.recorded_at as seen_at,
    logged.changed_by,
    logged.changed_at,
    logged.previous_by,
    logged.previous_at,
    case
        when logged.origin = 'removed' then '{__nc_deleted}'
        when logged.is_column_change then array_remove(array_remove(logged.changed_fields, 'nc_row_meta'), 'extra_json')
        else array_remove(logged.changed_fields, 'nc_row_meta')
    end as fields,
    logged.old_values - 'nc_row_meta' as old_values,
    logged.new_values - 'nc_row_meta' as new_values,
    logged.old_values -> 'nc_row_meta' as old_meta,
    logged.new_values -> 'nc_row_meta' as new_meta
from leads
inner join {{ source('ledger', 'lead_change') }} as logged using (noco_record_id)
-- Format 1 logged the stamps that our own writes left, and with them those writes.
where not exists (
    select 1 from ours
    where
        ours.noco_record_id = logged.noco_record_id and 'nc_row_meta' = any(logged.changed_fields)
        and ours.changed_by = logged.changed_by and {{ is_entry_of('logged.changed_at', 'ours.changed_at') }}
        and array_remove(logged.changed_fields, 'nc_row_meta') <@ ours.fields
)
