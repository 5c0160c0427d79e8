-- The next sender overwrites a stamp, so all versions of the row meta are searched.
with versions (noco_record_id, row_meta, old_meta, seen_at, is_ours) as (
    select noco_record_id, row_meta_now, null::jsonb, null::timestamptz, false from {{ ref('lead_sightings') }}
    union all
    select noco_record_id, old_meta, null, null, false from {{ ref('lead_changes') }}
    union all
    select noco_record_id, new_meta, old_meta, seen_at, origin = 'journal' from {{ ref('lead_changes') }}
    where fields is not null
),

others as (
    select noco_record_id, column_id, stamp, coalesce(min(seen_at), '-infinity') as seen_at
    from versions
    cross join jsonb_each(case when jsonb_typeof(row_meta) = 'object' then row_meta end) as entries (column_id, stamp)
    where {{ is_stamp('stamp') }} and (old_meta -> column_id is distinct from stamp)
    group by noco_record_id, column_id, stamp
    having not bool_or(is_ours)
),

stamps as (
    select distinct
        noco_record_id,
        seen_at,
        stamp ->> 'modifiedBy' as changed_by,
        case
            when pg_input_is_valid(stamp ->> 'modifiedTime', 'timestamptz')
                then (stamp ->> 'modifiedTime')::timestamptz at time zone 'UTC'
        end as changed_at,
        -- A list of columns that lacks the id shows that it is none of today's fields.
        case
            when named.column_id is not null then named.column_name
            when exists (select 1 from {{ source('raw', 'noco_column') }}) then 'a dropped column'
        end as field
    from others
    left join {{ source('raw', 'noco_column') }} as named using (column_id)
)

select
    *,
    -- Each visit stamps its own columns anew, so an earlier write no longer shows whether it sent them.
    case
        when bool_or(field = any({{ visit_fields() }}))
            over (partition by noco_record_id, seen_at, changed_at, changed_by) then 'visit'
        when changed_at < max(changed_at) filter (where field = any({{ visit_fields() }}))
            over (partition by noco_record_id, seen_at) then 'hidden'
        else 'edit'
    end as shape
from stamps
