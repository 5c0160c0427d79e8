-- The named objects within some 200 m, the nearest first.
select name, lat, lon
from (
    select distinct on (osm_id, osm_type) left(tags ->> 'name', 100) as name, lat, lon
    from raw.osm_object
    where
        lat between :lat::float8 - 0.002 and :lat::float8 + 0.002
        and lon between :lon::float8 - 0.004 and :lon::float8 + 0.004
        and last_seen_at is null and tags ? 'name' and (osm_id, osm_type) <> (:osm_id, :osm_type)
    order by osm_id asc, osm_type asc, first_seen_at desc
) as near
order by (lat - :lat::float8) ^ 2 + ((lon - :lon::float8) * cosd(lat)) ^ 2, name
limit :limit
