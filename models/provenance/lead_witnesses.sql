{%- set source_values = column_array(source_value_fields()) -%}
{%- set set_by_nocodb = column_array(columns_owned_by(['system']) | reject('eq', '__nc_deleted')) -%}
with leads as not materialized (
    select * from {{ ref('lead_evidence') }}
),

changes as not materialized (
    select * from {{ ref('lead_changes') }}
),

sightings as not materialized (
    select * from {{ ref('lead_sightings') }}
),

stamps as not materialized (
    select * from {{ ref('row_meta_stamps') }}
),

-- A null field stands for fields that are not known, and a null value for one that the log does not keep.
changed_fields as not materialized (
    select
        noco_record_id, origin, entry, changed_by, changed_at, previous_at, seen_at, field,
        {{ as_text('old_values -> field') }} as old_value,
        case
            when new_values ? field or (origin = 'audit' and old_values ? field)
                then {{ as_text('new_values -> field') }}
        end as new_value,
        case when fields && {{ visit_fields() }} then 'visit' else 'edit' end as shape,
        case when field = any({{ source_values }}) then new_values ->> 'raw_tags_json' end as new_tags,
        case
            when field = any({{ source_values }}) and 'raw_tags_json' = any(fields)
                then coalesce(old_values ->> 'raw_tags_json', '')
        end as old_tags
    from changes
    cross join unnest(coalesce(fields, '{null}')) as field
),

audited as materialized (
    select * from changed_fields where origin = 'audit'
),

-- What two snapshots show and the audit does not. One kind of blank for another is no difference.
differences as materialized (
    select * from changed_fields as seen
    where
        origin in ('snapshot', 'removed') and (old_value = '' and new_value = '') is not true
        and not exists (
            select 1 from audited
            where
                audited.noco_record_id = seen.noco_record_id and audited.field = seen.field
                -- The audit spells times its own way.
                and (
                    coalesce(audited.new_value = seen.new_value, true)
                    or seen.field = any({{ column_array(columns_stamped_with(['creation_time', 'check_time'])) }})
                )
                and audited.changed_at
                    between coalesce(seen.previous_at - interval '5 s', '-infinity')
                    and coalesce(seen.changed_at, seen.previous_at) + interval '1 minute'
        )
),

-- The audit of a batch leaves out what was set to a blank. That shows where a value ends, or a write finds none.
cleared as (
    select distinct chain.noco_record_id, chain.field, chain.seen_at
    from (
        select *, row_number() over in_order = 1 as is_first, lead(old_value) over in_order as found_next
        from changed_fields
        where origin in ('audit', 'journal') and field = any({{ source_values }}) and new_value is not null
        window in_order as (partition by noco_record_id, field order by seen_at, changed_at, entry)
    ) as chain
    inner join leads on chain.noco_record_id = leads.noco_record_id
    inner join sightings on {{ is_seen_in('chain', 'sightings') }}
    where
        case
            when new_value <> '' and coalesce(found_next = '', field = any(leads.blank_fields)) then true
            when not is_first or old_value <> '' or origin = 'journal' then false
            when sightings.seen_at > '-infinity' and (row_then || sightings.old_values) ->> field <> '' then true
            else not {{ function('proves_field') }}(field, '', coalesce(
                {{ function('json_object_of') }}(coalesce(old_tags, row_then ->> 'raw_tags_json')), '{}'
            ))
        end
        and not exists (
            select 1 from differences
            where
                differences.noco_record_id = chain.noco_record_id and differences.field = chain.field
                and differences.new_value = ''
        )
),

-- Every `updated_by` that the row is known to have borne, and the snapshot that it was new in, if any.
last_authors as (
    select noco_record_id, changed_by, changed_at, max(seen_at) as seen_at
    from (
        select noco_record_id, changed_by, changed_at, seen_at from changes where origin = 'snapshot'
        union all
        select noco_record_id, previous_by, previous_at, null from changes
        union all
        select noco_record_id, row_then ->> 'updated_by', (row_then ->> 'updated_at')::timestamp, null from sightings
        where seen_at = '-infinity'
        union all
        select noco_record_id, evidence_json #>> '{stamp,by}', (evidence_json #>> '{stamp,at}')::timestamp, null
        from sightings
        inner join {{ source('ledger', 'noco_lead_mapping') }} using (noco_record_id)
        where seen_at = '-infinity'
    ) as borne
    group by noco_record_id, changed_by, changed_at
),

-- The audit lists only what changed. A visit that sent its tags unchanged is known by its stamps.
stamped_as_visit as (
    select distinct audited.entry, audited.field
    from audited
    inner join stamps using (noco_record_id, changed_by, field)
    where
        audited.shape = 'edit' and stamps.shape = 'visit'
        and {{ is_entry_of('audited.changed_at', 'stamps.changed_at') }}
        and not exists (
            select 1 from audited as later
            where
                later.noco_record_id = audited.noco_record_id
                and (later.changed_at, abs(later.entry)) > (audited.changed_at, abs(audited.entry))
                and {{ is_entry_of('later.changed_at', 'stamps.changed_at') }}
        )
),

told (noco_record_id, witness, entry, user_id, written_at, seen_at, shape, field, old_value, new_value, new_tags) as (
    select
        noco_record_id, origin, entry, changed_by, changed_at, seen_at,
        case when stamped_as_visit.entry is null then shape else 'visit' end, field, old_value, new_value, new_tags
    from audited
    left join stamped_as_visit using (entry, field)
    union all
    select noco_record_id, origin, entry, changed_by, changed_at, seen_at, shape, field, old_value, new_value, null
    from changed_fields
    where origin = 'journal'
    union all
    select noco_record_id, 'audit', 0, null, null, seen_at, 'edit', field, null, '', null from cleared
    union all
    select
        stamps.noco_record_id, 'row_meta', 0, stamps.changed_by, stamps.changed_at, stamps.seen_at, stamps.shape,
        stamps.field,
        -- What the first snapshot shows was new with this write, unless the audit knows better.
        case
            when differences.field is not null then differences.old_value
            when stamps.seen_at = '-infinity' and in_audit.field is null then ''
            else held.value
        end,
        held.value, null
    from stamps
    left join sightings using (noco_record_id, seen_at)
    cross join lateral (select {{ as_text('sightings.row_then -> stamps.field') }} as value) as held
    left join differences using (noco_record_id, seen_at, field)
    left join (select distinct noco_record_id, field from audited) as in_audit using (noco_record_id, field)
    where
        coalesce(stamps.field <> all({{ set_by_nocodb }}), true)
        and not exists (
            select 1 from audited
            where
                audited.noco_record_id = stamps.noco_record_id and audited.changed_by = stamps.changed_by
                and {{ is_entry_of('audited.changed_at', 'stamps.changed_at') }}
                and (stamps.field is null or (stamps.shape = 'hidden' and audited.field = stamps.field))
        )
    union all
    -- Two snapshots show the last author alone, and not how many writes lay between them. Where a better witness was
    -- there and has nothing for a field, a script wrote that by SQL.
    select
        noco_record_id, 'snapshot', entry,
        case when stamped.seen_at is null and (in_audit.seen_at is null or new_value = '') then changed_by end,
        changed_at, seen_at,
        case when bool_or(field = any({{ visit_fields() }})) over (partition by entry) then 'hidden' else 'edit' end,
        field, old_value, new_value, null
    from differences
    left join (select distinct noco_record_id, seen_at from stamps where field is not null) as stamped
        using (noco_record_id, seen_at)
    left join (select distinct noco_record_id, seen_at from audited) as in_audit using (noco_record_id, seen_at)
    where not exists (
        select 1 from stamps
        where
            stamps.noco_record_id = differences.noco_record_id and stamps.field = differences.field
            and stamps.seen_at = differences.seen_at
    )
    union all
    -- An author whom nothing else explains has written fields that are not known.
    select noco_record_id, 'updated_by', 0, changed_by, changed_at, '-infinity', 'edit', null, null, null, null
    from last_authors as authors
    inner join leads using (noco_record_id)
    where
        (changed_by is not null or changed_at > coalesce(leads.created_at + interval '2 s', '-infinity'))
        and not exists (
            select 1 from stamps
            where
                stamps.noco_record_id = authors.noco_record_id and stamps.changed_by = authors.changed_by
                and coalesce(stamps.seen_at = authors.seen_at, true)
        )
        and not exists (
            select 1 from changed_fields as known
            where
                known.noco_record_id = authors.noco_record_id
                and (known.changed_by is not distinct from authors.changed_by)
                and case known.origin
                    when 'audit' then {{ is_entry_of('known.changed_at', 'authors.changed_at') }}
                    else known.changed_at = authors.changed_at and (old_value = '' and new_value = '') is not true
                end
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
            select 1 from changes
            where changes.noco_record_id = leads.noco_record_id and origin = 'journal' and fields is null
        )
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
    (told.old_value is distinct from told.new_value) as is_changed,
    case when told.field not in ('raw_tags_json', 'raw_json') then told.old_value end as old_value,
    case when told.field not in ('raw_tags_json', 'raw_json') then told.new_value end as new_value,
    coalesce(told.new_tags, sightings.row_then ->> 'raw_tags_json') as row_tags,
    case when told.seen_at > '-infinity' then (sightings.row_then || sightings.old_values) ->> 'raw_tags_json' end
        as earlier_tags
from told
left join sightings on {{ is_seen_in('told', 'sightings') }} and told.field = any({{ source_values }})
