{%- set levels = seed_lookup(
    'admin_levels', 'country',
    "jsonb_build_object('city', coalesce(town_levels, ''), 'state_region', coalesce(state_levels, ''))",
    joined=listed_in('countries', 'country')
) -%}
{%- set kinds = seed_lookup('place_kinds', 'place', "jsonb_build_object('field', field, 'priority', priority)") -%}
with known as materialized (
    select coalesce({{ levels }} -> country, {{ levels }} -> '*') as levels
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
        boundary as origin,
        array[
            0,
            (field = 'city' and boundary #>> '{tags,name}' not in (
                select place #>> '{tags,name}' from places where kind ->> 'field' = 'city'
            ))::integer,
            preference,
            size
        ] as rank
    from known
    cross join jsonb_each_text(known.levels) as listed (field, levels)
    cross join string_to_table(listed.levels, '|') with ordinality as wanted (admin_level, preference)
    inner join boundaries using (admin_level)
    union all
    select 'area' as field, boundary as origin, array[0, size] as rank from boundaries
    where admin_level in ('9', '10', '11')
    union all
    select kind ->> 'field' as field, place as origin, array[(kind ->> 'priority')::bigint, nearness] as rank
    from places
    where kind is not null
),

best as materialized (
    select distinct on (field) field, origin from choices
    order by field asc, rank asc
)

select coalesce(jsonb_object_agg(field, jsonb_build_object(
    'value', btrim(origin #>> '{tags,name}'),
    'origin', case when origin -> 'tags' ? 'admin_level' then 'its boundary, ' else 'the nearest place, ' end || (origin ->> 'osm')
)), '{}')
from best
where field <> 'area' or origin #> '{tags,name}' not in (select city.origin #> '{tags,name}' from best as city where city.field = 'city')
