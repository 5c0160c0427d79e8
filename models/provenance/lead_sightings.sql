with changes as not materialized (
    select * from {{ ref('lead_changes') }}
),

with_history as (
    select noco_record_id from {{ ref('region_leads') }}
    where is_updated and not belongs_elsewhere
    union
    select noco_record_id from changes
    where origin <> 'journal' or fields is not null
),

steps (noco_record_id, seen_at, old_values) as (
    select noco_record_id, '-infinity'::timestamptz, '{}'::jsonb from with_history
    union all
    select noco_record_id, seen_at, old_values from changes
    where origin in ('snapshot', 'journal') and fields is not null
),

ordered as (
    select
        *,
        lead(seen_at, 1, 'infinity') over in_order as seen_until,
        jsonb_agg(old_values) over (in_order rows between 1 following and unbounded following) as later
    from steps
    window in_order as (partition by noco_record_id order by seen_at)
)

select
    ordered.noco_record_id,
    ordered.seen_at,
    ordered.seen_until,
    -- Today's row, with all later changes taken back.
    jsonb_strip_nulls(table_rows.record - '{raw_json,nc_row_meta}'::text[] || coalesce(undone.old_values, '{}'))
        as row_then,
    ordered.old_values,
    case when ordered.seen_at = '-infinity' then table_rows.nc_row_meta end as row_meta_now
from ordered
cross join {{ row_by_key(ref('stg_leads'), 'ordered') }} as table_rows
cross join lateral (
    select jsonb_object_agg(earlier.key, earlier.value order by later.place desc) as old_values
    from jsonb_array_elements(ordered.later) with ordinality as later (old_values, place)
    cross join jsonb_each(later.old_values) as earlier
) as undone
