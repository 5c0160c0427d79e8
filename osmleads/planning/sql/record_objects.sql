-- The payload of each object that changed. An older payload never replaces a newer one.
insert into ledger.stored_object as recorded (osm_type, osm_id, osm_version, tags_hash, lat, lon, payload_seen_at)
select osm_type, osm_id, built.osm_version, built.tags_hash, built.payload_lat, built.payload_lon, built.payload_seen_at
from {{ schema }}.region_objects as built
left join ledger.stored_object as known using (osm_type, osm_id)
where
    (built.osm_version, built.tags_hash, built.payload_lat, built.payload_lon)
    is distinct from (known.osm_version, known.tags_hash, known.lat, known.lon)
on conflict (osm_type, osm_id) do update
set (osm_version, tags_hash, lat, lon, payload_seen_at)
= (excluded.osm_version, excluded.tags_hash, excluded.lat, excluded.lon, excluded.payload_seen_at)
where (excluded.payload_seen_at < recorded.payload_seen_at) is not true
