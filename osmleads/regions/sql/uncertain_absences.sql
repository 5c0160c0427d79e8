-- From the last plan's record, so that a person confirms only what they could see.
select
    osm_type, osm_id,
    coalesce(payload #>> '{tags,name}', payload #>> '{tags,brand}') as name,
    (payload ->> 'lat')::float8 as lat, (payload ->> 'lon')::float8 as lon,
    first_missing_snapshot_id, standing -> 'holds' as holds, sighting.seen_at as last_seen_at,
    case when decision = 'confirmed' and decided.last_seen_at >= sighting.seen_at then decided_by end
        as confirmed_by
from (select *, extract_metadata_json as standing from ledger.osm_source_presence) as presence
inner join (select *, source_payload_json as payload from ledger.osm_source_object) as objects
    using (osm_type, osm_id)
left join (
    select distinct on (osm_id, osm_type) * from ledger.absence_confirmation order by osm_id asc, osm_type asc, id desc
) as decided using (osm_type, osm_id)
cross join lateral (
    select greatest((standing ->> 'last_seen_anywhere_at')::timestamp at time zone 'UTC', max(seen_at)) as seen_at
    from raw.osm_late_sighting as late
    where late.osm_id = presence.osm_id and late.osm_type = presence.osm_type
) as sighting
where presence.region_id = :region
    and (standing -> 'holds' ?| array['vanished_together', 'no_position'] or standing ? 'confirmed_by')
order by first_missing_at, lat, lon, osm_type, osm_id
