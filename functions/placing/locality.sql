{%- set habits = seed_lookup(
    'admin_levels', 'country',
    "jsonb_build_object('city', town_levels, 'state_region', state_levels, 'name_tag', name_tag)",
    joined=listed_in('countries', 'country')
) -%}
{%- set kinds = seed_lookup('place_kinds', 'place', "jsonb_build_object('field', field, 'priority', priority)") -%}
with habit as materialized (
    select coalesce({{ habits }} -> country, {{ habits }} -> '*') as habit
),

places as materialized (
    select place, nearness, {{ kinds }} -> (place #>> '{tags,place}') as kind
    from jsonb_array_elements(surroundings -> 'places') with ordinality as listed (place, nearness)
),

boundaries as materialized (
    select boundary, size, boundary #>> '{tags,admin_level}' as admin_level
    from jsonb_array_elements(surroundings -> 'boundaries') with ordinality as listed (boundary, size)
),

choices as (
    select
        field,
        boundary as landmark,
        'its boundary' as origin,
        array[
            0,
            (field = 'city' and not exists (
                select from places
                where kind ->> 'field' = 'city' and place #> '{tags,name}' = boundary #> '{tags,name}'
            ))::integer,
            preference,
            size
        ] as rank
    from habit
    cross join unnest(array['city', 'state_region']) as field
    cross join string_to_table(habit ->> field, '|') with ordinality as wanted (admin_level, preference)
    inner join boundaries using (admin_level)
    union all
    select 'area', boundary, 'its boundary', array[0, size] from boundaries
    where admin_level in ('9', '10', '11')
    union all
    select kind ->> 'field', place, 'the nearest place', array[(kind ->> 'priority')::bigint, nearness] from places
    where kind is not null
),

best as materialized (
    select distinct on (field)
        field,
        btrim(coalesce(
            landmark -> 'tags' ->> (habit ->> 'name_tag'), landmark #>> '{tags,name}', landmark #>> '{tags,name:en}'
        )) as value,
        origin || ', ' || (landmark ->> 'osm') as origin
    from choices
    cross join habit
    order by field asc, rank asc
)

select coalesce(jsonb_object_agg(field, jsonb_build_object('value', value, 'origin', origin)), '{}')
from best
where field <> 'area' or value not in (select town.value from best as town where town.field = 'city')
