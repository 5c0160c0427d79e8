{{ config(materialized='view') }}

-- Each join is on a key, so a query that asks for none of its columns is spared it.
select
    objects.*,
    newest.tags,
    business.tags as business_tags,
    keys.why_no_business,
    keys.placed_values
    {%- for field in source_value_fields() if field != 'website' %},
    keys.{{ field }}
    {%- endfor %}
from {{ ref('region_objects') }} as objects
left join {{ source('ledger', 'osm_tags') }} as newest on objects.tags_hash = newest.tags_hash
left join {{ source('ledger', 'osm_tags') }} as business on objects.business_tags_hash = business.tags_hash
left join {{ ref('payload_keys') }} as keys on objects.business_payload_key = keys.payload_key
