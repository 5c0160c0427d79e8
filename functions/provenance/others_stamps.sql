with our_writes as materialized (
    select
        actions.values_after,
        journal.record_json -> 'nc_row_meta' as after_write,
        (
            select intents.record_json -> 'nc_row_meta'
            from {{ source('ledger', 'write_journal') }} as intents
            where intents.action_id = actions.id and intents.event = 'intent'
            order by intents.id desc
            limit 1
        ) as before_write
    from {{ source('ledger', 'write_journal') }} as journal
    inner join {{ source('ledger', 'action') }} as actions on journal.action_id = actions.id
    where journal.noco_record_id = (record ->> 'id')::bigint and journal.event = 'applied' and actions.kind = 'refresh'
),

-- The next sender overwrites a stamp, so the change log's count too.
versions as (
    select record -> 'nc_row_meta' as row_meta
    union all
    select unnest(array[old_values -> 'nc_row_meta', new_values -> 'nc_row_meta']) as row_meta
    from {{ source('ledger', 'lead_change') }}
    where noco_record_id = (record ->> 'id')::bigint
),

stamps as (
    select distinct entries.key as column_id, entries.value as stamp
    from versions
    cross join jsonb_each(case when jsonb_typeof(versions.row_meta) = 'object' then versions.row_meta end) as entries
    where {{ is_stamp('entries.value') }}
)

select
    coalesce(jsonb_agg(
        jsonb_build_object('column_id', stamps.column_id, 'field', named.column_name, 'stamp', stamps.stamp)
    ), '[]')
from stamps
left join {{ source('raw', 'noco_column') }} as named using (column_id)
where not exists (
    select 1 from our_writes
    where
        our_writes.after_write -> stamps.column_id = stamps.stamp
        and (
            our_writes.values_after ? named.column_name
            or (our_writes.before_write -> stamps.column_id is distinct from stamps.stamp)
        )
)
