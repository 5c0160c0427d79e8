with reversed as (
    select case kind
        when 'delete' then {{ function('undo_step') }}(kind, values_before, null, null, null, null, false, false, false)
        else jsonb_build_object('kind', 'refresh', 'values_before', '{}'::jsonb, 'values_after', '{}'::jsonb)
    end as step
),

lost as (
    select
        coalesce(jsonb_object_agg(key, value) filter (where owner <> 'system'), '{}')
        || jsonb_strip_nulls(jsonb_build_object(
            'extra_json', jsonb_object_agg(key, value) filter (where owner is null)
        )) as values_lost,
        coalesce(jsonb_object_agg(key, record -> key) filter (where record is not null), '{}') as values_now
    from jsonb_each(lost_values)
    cross join lateral (select {{ column_owners() }} ->> key as owner) as owned
)

select step || jsonb_build_object('values_before', values_now, 'values_after', (step -> 'values_after') || values_lost)
from reversed
cross join lost
