-- What an extract holds around an object: its boundaries, its nearest places, its building, street and grounds.
-- depends: 0022_endings

-- Neighbours share a row. The key is `md5(surroundings::text)::uuid`.
create table raw.osm_surroundings (
    surroundings_hash uuid primary key,
    surroundings jsonb not null
);

-- It is no part of the object's history: a load renews it in the open span, and begins no new one for it.
alter table raw.osm_span add surroundings_hash uuid;
alter table raw.osm_staged add surroundings_hash uuid;

create or replace view raw.osm_object as
select
    region_id, osm_type, osm_id, first_seen_at, first_snapshot_id, last_seen_at, last_snapshot_id, osm_version,
    tags, lat, lon, tags_hash, surroundings_hash
from raw.osm_span
left join ledger.osm_tags using (tags_hash);
