{%- set set_by_nocodb = "('id', 'created_at', 'updated_at', 'created_by', 'updated_by', 'nc_order', 'nc_row_meta')" -%}
with recorded as materialized (
    select id, origin, changed_fields, old_values, new_values, changed_by, changed_at, previous_by, previous_at
    from {{ source('ledger', 'lead_change') }}
    where noco_record_id = (record ->> 'id')::bigint
    union all
    select
        -row_number() over () as id, 'audit' as origin, changed_fields, old_values, new_values, changed_by, changed_at,
        null as previous_by, null as previous_at
    from jsonb_to_recordset(live -> 'changes')
        as late (changed_fields text[], old_values jsonb, new_values jsonb, changed_by text, changed_at timestamp)
),

sent as materialized (
    select *, stamp ->> 'modifiedBy' as sent_by
    from jsonb_to_recordset({{ function('others_stamps') }}(record)) as sent (column_id text, field text, stamp jsonb)
),

our_writes as materialized (
    select
        actions.kind,
        actions.values_after,
        journal.record_json ->> 'updated_by' as stamped_by,
        (journal.record_json ->> 'updated_at')::timestamp as stamped_at
    from {{ source('ledger', 'write_journal') }} as journal
    inner join {{ source('ledger', 'action') }} as actions on journal.action_id = actions.id
    where journal.noco_record_id = (record ->> 'id')::bigint and journal.event = 'applied'
),

-- Every `updated_by` that the row is known to have borne.
stamps as (
    select record ->> 'updated_by' as stamped_by, (record ->> 'updated_at')::timestamp as stamped_at
    union
    select previous_by, previous_at from recorded
    union
    select evidence_json #>> '{stamp,by}' as stamped_by, (evidence_json #>> '{stamp,at}')::timestamp as stamped_at
    from {{ source('ledger', 'noco_lead_mapping') }}
    where noco_record_id = (record ->> 'id')::bigint
),

-- Two snapshots show only the last author. Where the audit or row meta names a field's real one, that stands.
edits as (
    select
        seen.origin,
        coalesce(sent.sent_by, seen.changed_by) as changed_by,
        seen.changed_at,
        'nc_row_meta' = any(seen.changed_fields) as names_row_meta,
        case
            when seen.origin = 'removed' then '{}'
            when seen.changed_fields is not null then coalesce(array_agg(changed.field) filter (where is_told), '{}')
        end as changed_fields
    from recorded as seen
    left join unnest(seen.changed_fields) as changed (field) on true
    left join sent
        on
            changed.field = sent.field
            and seen.new_values -> 'nc_row_meta' -> sent.column_id = sent.stamp
            and (seen.old_values -> 'nc_row_meta' -> sent.column_id is distinct from sent.stamp)
    cross join lateral (
        select
            changed.field <> 'nc_row_meta'
            -- One kind of blank for another is no change.
            and (
                not seen.new_values ? changed.field
                or {{ has_value('seen.old_values -> changed.field') }}
                or {{ has_value('seen.new_values -> changed.field') }}
            )
            and not exists (
                select 1 from recorded as audited
                where
                    seen.origin = 'snapshot' and seen.changed_by is not null
                    and audited.origin = 'audit' and changed.field = any(audited.changed_fields)
                    and audited.changed_at > coalesce(seen.previous_at + interval '2 s', '-infinity')
                    and audited.changed_at <= seen.changed_at + interval '2 s'
            ) as is_told
    ) as weighed
    group by seen.id, seen.origin, seen.changed_at, seen.changed_fields, 2
),

changes as (
    select origin, changed_by, changed_at, changed_fields from edits
    where
        (origin <> 'snapshot' or changed_at is not null or (changed_fields is distinct from '{}'))
        -- Old rows of the log may count the stamps that our own writes left as part of someone's edit.
        and not exists (
            select 1 from our_writes
            where
                edits.names_row_meta and our_writes.stamped_by = edits.changed_by
                and edits.changed_at - our_writes.stamped_at between interval '-5 s' and interval '1 minute'
                and our_writes.values_after ?& edits.changed_fields
        )
    union all
    -- Row meta tells who sent a field, whether or not that changed it.
    select
        'row_meta' as origin,
        sent_by,
        case
            when pg_input_is_valid(stamp ->> 'modifiedTime', 'timestamptz')
                then (stamp ->> 'modifiedTime')::timestamptz at time zone 'UTC'
        end as changed_at,
        case
            when count(field) = count(*)
                then coalesce(
                    array_agg(field order by field collate "C") filter (where field not in {{ set_by_nocodb }}), '{}'
                )
        end as changed_fields
    from sent
    group by stamp, sent_by
    union all
    -- A stamp that nothing explains is an edit of unknown fields.
    select 'stamp' as origin, stamps.stamped_by, stamps.stamped_at, null as changed_fields
    from stamps
    where
        (
            stamps.stamped_by is not null
            or stamps.stamped_at > coalesce((record ->> 'created_at')::timestamp + interval '2 s', '-infinity')
        )
        and not exists (select 1 from sent where sent.sent_by = stamps.stamped_by)
        and not exists (
            select 1 from recorded
            where
                recorded.changed_by is not distinct from stamps.stamped_by
                and recorded.changed_at
                    between stamps.stamped_at - interval '2 s' and stamps.stamped_at + interval '2 s'
        )
        and not exists (
            select 1 from our_writes
            where (our_writes.stamped_by, our_writes.stamped_at)
                is not distinct from (stamps.stamped_by, stamps.stamped_at)
        )
    union all
    select 'created' as origin, record ->> 'created_by', (record ->> 'created_at')::timestamp, null as changed_fields
    where
        record ->> 'created_by' is not null
        and not exists (select 1 from our_writes where our_writes.kind in ('create', 'restore'))
)

-- The role comes from today's settings, so that corrected settings correct the classes.
select
    coalesce(jsonb_agg(
        jsonb_build_object(
            'origin', changes.origin,
            'by', coalesce(users.email, changes.changed_by),
            'at', changes.changed_at,
            'fields', changes.changed_fields,
            'role', raw.user_role(changes.changed_by, users.email)
        )
        order by changes.changed_at, changes.origin, changes.changed_by, changes.changed_fields
    ), '[]')
from changes
left join {{ source('raw', 'noco_user') }} as users on changes.changed_by = users.user_id
