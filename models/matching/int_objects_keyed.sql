{{ config(materialized='view') }}

-- The chains have a unique index, so a query that does not ask for `is_chain` is spared the join.
select
    objects.*,
    objects.has_brand or chained.osm_id is not null as is_chain
from {{ ref('int_objects_normalized') }} as objects
left join {{ ref('int_objects_chained') }} as chained using (osm_type, osm_id)
