{{ kept(['osm_type', 'osm_id'], follows=['int_objects_to_match', 'int_objects_named']) }}

with objects as (
    select
        *,
        {{ function('name_core') }}(name) as name_core
    from {{ touched(ref('int_objects_named')) }} as names
    inner join {{ ref('int_objects_to_match') }} using (osm_type, osm_id)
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
