{#- NocoDB writes an audit entry just after the update that it is about. -#}
{%- set audit_lag = "between interval '-5 s' and interval '1 minute'" -%}
{%- set source_values = column_array(source_value_fields()) -%}
with leads as not materialized (
    select * from {{ ref('lead_evidence') }}
),

our_writes as materialized (
    select
        leads.noco_record_id,
        journal.id,
        actions.kind,
        intents.recorded_at as seen_at,
        case when actions.kind = 'refresh' then actions.values_before end as old_values,
        case when actions.kind = 'refresh' then actions.values_after end as new_values,
        intents.record_json -> 'nc_row_meta' as previous_meta,
        intents.record_json ->> 'updated_by' as previous_by,
        (intents.record_json ->> 'updated_at')::timestamp as previous_at,
        journal.record_json -> 'nc_row_meta' as row_meta,
        coalesce(journal.record_json ->> 'updated_by', journal.record_json ->> 'created_by') as changed_by,
        coalesce(journal.record_json ->> 'updated_at', journal.record_json ->> 'created_at')::timestamp as changed_at
    from leads
    inner join {{ source('ledger', 'write_journal') }} as journal on leads.noco_record_id = journal.noco_record_id
    cross join lateral (
        select * from {{ source('ledger', 'action') }} as applied where applied.id = journal.action_id
        {{ computed_once() }}
    ) as actions
    cross join lateral (
        select * from {{ source('ledger', 'write_journal') }} as sent
        where sent.action_id = journal.action_id and sent.event = 'intent'
        order by sent.id desc limit 1
    ) as intents
    where journal.event = 'applied' and actions.kind <> 'delete'
),

logged as materialized (
    select
        changes.*,
        case
            when changes.origin = 'removed' then '{__nc_deleted}'
            else array_remove(changes.changed_fields, 'nc_row_meta')
        end as fields
    from leads
    inner join {{ source('ledger', 'lead_change') }} as changes on leads.noco_record_id = changes.noco_record_id
    -- Format 1 logged the stamps that our own writes left, and with them those writes.
    where not exists (
        select 1 from our_writes
        where
            our_writes.noco_record_id = changes.noco_record_id and 'nc_row_meta' = any(changes.changed_fields)
            and our_writes.changed_by = changes.changed_by
            and changes.changed_at - our_writes.changed_at {{ audit_lag }}
            and our_writes.new_values ?& array_remove(changes.changed_fields, 'nc_row_meta')
    )
),

-- The first time that we saw a lead, and each time that it had changed.
steps (noco_record_id, seen_at, old_values) as (
    select noco_record_id, '-infinity'::timestamptz, '{}'::jsonb from leads
    where is_updated or noco_record_id in (select logged.noco_record_id from logged)
    union all
    select noco_record_id, recorded_at, old_values - 'nc_row_meta' from logged where origin = 'snapshot'
    union all
    select noco_record_id, seen_at, old_values from our_writes where kind = 'refresh'
),

-- The row as it was at each of those times: today's, with all later changes taken back.
sightings as materialized (
    select
        ordered.noco_record_id,
        ordered.seen_at,
        ordered.seen_until,
        jsonb_strip_nulls(table_rows.record - 'raw_json' || coalesce(undone.old_values, '{}')) as row_then,
        ordered.old_values
    from (
        select
            *,
            lead(seen_at, 1, 'infinity') over in_order as seen_until,
            jsonb_agg(old_values) over (in_order rows between 1 following and unbounded following) as later
        from steps
        window in_order as (partition by noco_record_id order by seen_at)
    ) as ordered
    cross join {{ row_by_key(ref('stg_leads'), 'ordered') }} as table_rows
    cross join lateral (
        select jsonb_object_agg(earlier.key, earlier.value order by later.place desc) as old_values
        from jsonb_array_elements(ordered.later) with ordinality as later (old_values, place)
        cross join jsonb_each(later.old_values) as earlier
    ) as undone
),

written_by_us as not materialized (
    select
        noco_record_id, id, changed_by, changed_at, seen_at, field,
        {{ as_text('old_values -> field') }} as old_value,
        {{ as_text('new_values -> field') }} as new_value
    from our_writes
    left join jsonb_object_keys(new_values) as field on true
),

audited as materialized (
    select
        noco_record_id, id, changed_by, changed_at, recorded_at as seen_at, field,
        {{ as_text('old_values -> field') }} as old_value,
        case when old_values ? field or new_values ? field then {{ as_text('new_values -> field') }} end as new_value,
        case when fields && {{ visit_fields() }} then 'visit' else 'edit' end as shape,
        new_values ->> 'raw_tags_json' as own_tags,
        case when 'raw_tags_json' = any(fields) then coalesce(old_values ->> 'raw_tags_json', '') end as replaced_tags
    from logged
    cross join unnest(coalesce(fields, '{null}')) as field
    where origin = 'audit'
),

-- What two snapshots show and the audit does not. One kind of blank for another is no difference.
differences as materialized (
    select * from (
        select
            noco_record_id, id, changed_by, changed_at, previous_at, recorded_at as seen_at, field,
            {{ as_text('old_values -> field') }} as old_value,
            case when new_values ? field then {{ as_text('new_values -> field') }} end as new_value
        from logged
        cross join unnest(coalesce(fields, '{null}')) as field
        where origin <> 'audit'
    ) as seen
    where
        (old_value = '' and new_value = '') is not true
        and not exists (
            select 1 from audited
            where
                audited.noco_record_id = seen.noco_record_id and audited.field = seen.field
                and coalesce(audited.new_value = seen.new_value, true)
                and audited.changed_at
                    between coalesce(seen.previous_at - interval '5 s', '-infinity')
                    and seen.changed_at + interval '1 minute'
        )
),

-- The audit of a batch leaves out what was set to a blank. That shows where a value ends and the next write finds none.
cleared as (
    select distinct chain.noco_record_id, chain.field, chain.seen_at
    from (
        select
            *,
            row_number() over in_order = 1 as is_first,
            lead(old_value) over in_order as found_next
        from (
            select noco_record_id, field, seen_at, changed_at, id, old_value, new_value, replaced_tags from audited
            union all
            select noco_record_id, field, seen_at, changed_at, id, old_value, new_value, '' from written_by_us
        ) as known
        where field = any({{ source_values }}) and new_value is not null
        window in_order as (partition by noco_record_id, field order by seen_at, changed_at, id)
    ) as chain
    inner join sightings
        on
            chain.noco_record_id = sightings.noco_record_id
            and chain.seen_at >= sightings.seen_at and chain.seen_at < sightings.seen_until
    inner join leads on chain.noco_record_id = leads.noco_record_id
    where
        (
            (new_value <> '' and coalesce(found_next = '', field = any(leads.blank_fields)))
            or (
                is_first and old_value = '' and case
                    when sightings.seen_at > '-infinity' then (row_then || sightings.old_values) ->> field <> ''
                    else not {{ function('proves_field') }}(field, '', coalesce(
                        {{ function('json_object_of') }}(coalesce(replaced_tags, row_then ->> 'raw_tags_json')), '{}'
                    ))
                end
            )
        )
        and not exists (
            select 1 from differences
            where
                differences.noco_record_id = chain.noco_record_id and differences.field = chain.field
                and differences.new_value = ''
        )
),

-- The next sender overwrites a stamp, so all versions of the row meta are searched.
row_metas (noco_record_id, row_meta, previous_meta, seen_at, is_ours) as (
    select noco_record_id, row_then -> 'nc_row_meta', null::jsonb, null::timestamptz, false from sightings
    where seen_at = '-infinity'
    union all
    select noco_record_id, old_values -> 'nc_row_meta', null, null, false from logged
    union all
    select noco_record_id, new_values -> 'nc_row_meta', old_values -> 'nc_row_meta', recorded_at, false from logged
    union all
    select noco_record_id, previous_meta, null, null, false from our_writes
    union all
    select noco_record_id, row_meta, previous_meta, null, true from our_writes where kind = 'refresh'
),

stamps as materialized (
    select
        noco_record_id,
        stamp ->> 'modifiedBy' as changed_by,
        case
            when pg_input_is_valid(stamp ->> 'modifiedTime', 'timestamptz')
                then (stamp ->> 'modifiedTime')::timestamptz at time zone 'UTC'
        end as changed_at,
        seen_at,
        -- A list of columns that lacks the id shows that it is none of today's fields.
        case
            when named.column_id is not null then named.column_name
            when exists (select 1 from {{ source('raw', 'noco_column') }}) then 'a dropped column'
        end as field
    from (
        select noco_record_id, column_id, stamp, coalesce(min(seen_at), '-infinity') as seen_at
        from row_metas
        cross join jsonb_each(case when jsonb_typeof(row_meta) = 'object' then row_meta end)
            as entries (column_id, stamp)
        where {{ is_stamp('stamp') }} and (previous_meta -> column_id is distinct from stamp)
        group by noco_record_id, column_id, stamp
        having not bool_or(is_ours)
    ) as others
    left join {{ source('raw', 'noco_column') }} as named using (column_id)
),

-- Each visit stamps its own columns anew, so an earlier write no longer shows whether it sent them.
sent as (
    select
        *,
        case
            when bool_or(field = any({{ visit_fields() }}))
                over (partition by noco_record_id, seen_at, changed_at, changed_by) then 'visit'
            when changed_at < max(changed_at) filter (where field = any({{ visit_fields() }}))
                over (partition by noco_record_id, seen_at) then 'hidden'
            else 'edit'
        end as shape
    from stamps
    where (field in ('id', 'created_at', 'updated_at', 'created_by', 'updated_by', 'nc_order', 'nc_row_meta')) is not true
),

-- Every `updated_by` that the row is known to have borne.
last_authors (noco_record_id, changed_by, changed_at) as (
    select noco_record_id, row_then ->> 'updated_by', (row_then ->> 'updated_at')::timestamp from sightings
    where seen_at = '-infinity'
    union
    select noco_record_id, previous_by, previous_at from logged
    union
    select noco_record_id, previous_by, previous_at from our_writes
    union
    select
        noco_record_id,
        mappings.evidence_json #>> '{stamp,by}',
        (mappings.evidence_json #>> '{stamp,at}')::timestamp
    from leads
    inner join {{ source('ledger', 'noco_lead_mapping') }} as mappings using (noco_record_id)
    where leads.is_updated
),

-- A null field stands for fields that are not known.
told (noco_record_id, witness, entry, user_id, written_at, seen_at, shape, field, old_value, new_value, own_tags) as (
    select
        noco_record_id, 'audit', id, changed_by, changed_at, seen_at, shape, field, old_value, new_value, own_tags
    from audited
    union all
    select
        sent.noco_record_id, 'row_meta', 0, sent.changed_by, sent.changed_at, sent.seen_at, sent.shape, sent.field,
        -- What the first snapshot shows was new with this write, unless the audit knows better.
        case
            when differences.field is not null then differences.old_value
            when sent.seen_at = '-infinity' and in_audit.field is null then ''
            else held.value
        end,
        held.value, null
    from sent
    left join sightings using (noco_record_id, seen_at)
    cross join lateral (select {{ as_text('sightings.row_then -> sent.field') }} as value) as held
    left join differences using (noco_record_id, seen_at, field)
    left join (select distinct noco_record_id, field from audited) as in_audit using (noco_record_id, field)
    where not exists (
        select 1 from audited
        where
            audited.noco_record_id = sent.noco_record_id and audited.changed_by = sent.changed_by
            and audited.changed_at - sent.changed_at {{ audit_lag }}
            and (sent.field is null or (sent.shape = 'hidden' and audited.field = sent.field))
    )
    union all
    -- Two snapshots show the last author alone, and not how many writes lay between them.
    select
        noco_record_id, 'snapshot', id, changed_by, changed_at, seen_at,
        case when bool_or(field = any({{ visit_fields() }})) over (partition by id) then 'hidden' else 'edit' end,
        field, old_value, new_value, null
    from differences
    where not exists (
        select 1 from stamps
        where
            stamps.noco_record_id = differences.noco_record_id and stamps.field = differences.field
            and stamps.seen_at = differences.seen_at
    )
    union all
    select noco_record_id, 'updated_by', 0, changed_by, changed_at, '-infinity', 'edit', null, null, null, null
    from last_authors as authors
    inner join leads using (noco_record_id)
    where
        (changed_by is not null or changed_at > coalesce(leads.created_at + interval '2 s', '-infinity'))
        and not exists (
            select 1 from stamps
            where stamps.noco_record_id = authors.noco_record_id and stamps.changed_by = authors.changed_by
        )
        and not exists (
            select 1 from logged
            where
                logged.noco_record_id = authors.noco_record_id and (logged.fields is distinct from '{}')
                and (logged.changed_by is not distinct from authors.changed_by)
                and logged.changed_at - authors.changed_at {{ audit_lag }}
        )
        and not exists (
            select 1 from our_writes
            where
                our_writes.noco_record_id = authors.noco_record_id and our_writes.changed_at = authors.changed_at
                and (our_writes.changed_by is not distinct from authors.changed_by)
        )
    union all
    select
        leads.noco_record_id, 'created_by', 0, created_by, created_at, '-infinity',
        case
            when concat(row_then ->> 'scraped_at', row_then ->> 'raw_tags_json') <> '' then 'visit'
            when row_then is null and not blank_fields @> {{ visit_fields() }} then 'visit'
            else 'edit'
        end,
        null, null, null, null
    from leads
    left join sightings on leads.noco_record_id = sightings.noco_record_id and sightings.seen_at = '-infinity'
    where
        created_by is not null and twin_of is null
        and not exists (
            select 1 from our_writes where our_writes.noco_record_id = leads.noco_record_id and kind <> 'refresh'
        )
    union all
    select noco_record_id, 'journal', id, changed_by, changed_at, seen_at, 'edit', field, old_value, new_value, null
    from written_by_us
    union all
    select noco_record_id, 'audit', 0, null, null, seen_at, 'edit', field, null, '', null from cleared
)

select
    told.noco_record_id,
    told.witness,
    told.entry,
    told.user_id,
    told.written_at,
    told.seen_at,
    told.shape,
    told.field,
    told.old_value is distinct from told.new_value as is_changed,
    case when told.field not in ('raw_tags_json', 'raw_json') then told.old_value end as old_value,
    case when told.field not in ('raw_tags_json', 'raw_json') then told.new_value end as new_value,
    coalesce(told.own_tags, sightings.row_then ->> 'raw_tags_json') as row_tags,
    case when told.seen_at > '-infinity' then (sightings.row_then || sightings.old_values) ->> 'raw_tags_json' end
        as earlier_tags
from told
left join sightings
    on
        told.noco_record_id = sightings.noco_record_id
        and told.seen_at >= sightings.seen_at and told.seen_at < sightings.seen_until
        and told.field = any({{ source_values }})
