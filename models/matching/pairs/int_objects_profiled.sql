with names as (
    select
        *,
        unnest(case
            when cardinality(name_keys || old_name_keys || loose_name_keys) <= 1 then array[name_key]
            else {{ sorted_set('name_key || name_keys || old_name_keys[:5] || loose_name_keys[:5]') }}
        end) as name
    from {{ ref('int_objects_to_match') }}
    where name_key is not null
),

objects as (
    select
        *,
        {{ function('name_core') }}(name) as name_core,
        count(*) over (partition by name) as namesakes,
        count(*) over (partition by name, city_key) as namesakes_in_city
    from names
    {{ computed_once() }}
)

select
    {{ object_number() }} as object_number,
    osm_type,
    osm_id,
    namesakes,
    namesakes_in_city,
    is_chain,
    name = any(old_name_keys) as is_former_name,
    {{ likeness_columns() }}
from objects
