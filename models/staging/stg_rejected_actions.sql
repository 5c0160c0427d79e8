select
    fingerprint,
    osm_type::text as osm_type,
    osm_id
from {{ source('ledger', 'rejection') }}
where not is_lifted
