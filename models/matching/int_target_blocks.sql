{{ kept(['osm_type', 'osm_id'], follows=['int_objects_normalized']) }}

with targets as not materialized (
    select
        osm_type, osm_id, name_key, address_key, site_keys, phone_keys, old_name_keys, outline_m, lat, lon,
        name_keys || loose_name_keys as name_keys
    from {{ touched(ref('int_objects_normalized')) }} as objects
    where is_live_business
)

{{ business_blocks('targets', 'osm_type, osm_id', metres=0) }}
