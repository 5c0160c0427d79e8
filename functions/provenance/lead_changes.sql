with recorded as materialized (
    select origin, changed_fields, changed_by, changed_at, previous_by, previous_at
    from {{ source('ledger', 'lead_change') }}
    where noco_record_id = (record ->> 'id')::bigint
    union all
    select 'audit' as origin, changed_fields, changed_by, changed_at, null as previous_by, null as previous_at
    from jsonb_to_recordset(live -> 'changes') as late (changed_fields text[], changed_by text, changed_at timestamp)
),

our_writes as materialized (
    select
        actions.kind,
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

changes as (
    -- Two snapshots show only the last author. Where the audit names a field's real one, that stands.
    select
        seen.origin,
        seen.changed_by,
        seen.changed_at,
        case
            when seen.origin = 'removed' then '{}'
            when seen.origin = 'snapshot' and seen.changed_by is not null and seen.changed_fields is not null
                then array(
                    select field from unnest(seen.changed_fields) as field
                    where not exists (
                        select 1 from recorded as audited
                        where
                            audited.origin = 'audit' and field = any(audited.changed_fields)
                            and audited.changed_at > coalesce(seen.previous_at + interval '2 s', '-infinity')
                            and audited.changed_at <= seen.changed_at + interval '2 s'
                    )
                )
            else seen.changed_fields
        end as changed_fields
    from recorded as seen
    union all
    -- A stamp that nothing explains is an edit of unknown fields.
    select 'stamp' as origin, stamps.stamped_by, stamps.stamped_at, null as changed_fields
    from stamps
    where
        (
            stamps.stamped_by is not null
            or stamps.stamped_at > coalesce((record ->> 'created_at')::timestamp + interval '2 s', '-infinity')
        )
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
            'role', {{ user_role('changes.changed_by', 'users.email', 'settings') }}
        )
        order by changes.changed_at, changes.origin, changes.changed_by, changes.changed_fields
    ), '[]')
from changes
cross join {{ source('raw', 'setting') }} as settings
left join {{ source('raw', 'noco_user') }} as users on changes.changed_by = users.user_id
