with objects as (
    select
        *,
        {{ function('name_core') }}(name_key) as name_core,
        count(*) over (partition by name_key) as namesakes,
        count(*) over (partition by name_key, city_key) as namesakes_in_city
    from {{ ref('int_objects_to_match') }}
    where name_key is not null
    {{ computed_once() }}
)

select
    {{ object_number() }} as object_number,
    osm_type,
    osm_id,
    namesakes,
    namesakes_in_city,
    {{ likeness_columns() }}
from objects
