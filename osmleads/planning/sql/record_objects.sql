-- The payload of each object that changed. An older payload never replaces a newer one.
insert into ledger.osm_source_object as recorded (
    osm_type, osm_id, current_version, source_payload_json, source_payload_hash, tags_hash, geometry_hash,
    payload_seen_at
)
select
    osm_type, osm_id, osm_version,
    jsonb_build_object('tags', tags, 'lat', lat, 'lon', lon, 'version', osm_version),
    payload_hash,
    md5(tags::text),
    md5(jsonb_build_array(lat, lon)::text),
    built.payload_seen_at
from {{ schema }}.int_objects_seen as built
left join ledger.osm_source_object as known using (osm_type, osm_id)
where built.payload_hash is distinct from known.source_payload_hash
on conflict (osm_type, osm_id) do update set
    current_version = excluded.current_version,
    source_payload_json = excluded.source_payload_json,
    source_payload_hash = excluded.source_payload_hash,
    tags_hash = excluded.tags_hash,
    geometry_hash = excluded.geometry_hash,
    payload_seen_at = excluded.payload_seen_at
where (excluded.payload_seen_at < recorded.payload_seen_at) is not true
