{{ kept(['osm_type', 'osm_id'], rebuilt_by=['int_objects_to_match']) }}

with names as (
    select
        osm_type,
        osm_id,
        city_key,
        unnest(case
            when cardinality(name_keys || old_name_keys || loose_name_keys) <= 1 then array[name_key]
            else {{ sorted_set('name_key || name_keys || old_name_keys[:5] || loose_name_keys[:5]') }}
        end) as name
    from {{ ref('int_objects_to_match') }}
    where name_key is not null
)

-- The score counts no further, so a chain's new branch leaves the others as they are.
select
    osm_type,
    osm_id,
    name,
    least(count(*) over (partition by name), {{ most_namesakes() }}) as namesakes,
    least(count(*) over (partition by name, city_key), {{ most_namesakes() }}) as namesakes_in_city
from names
