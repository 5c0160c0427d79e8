select 'lead ' || id as reference, name from raw.lead where id = any(:leads)
union all
(
    select distinct on (osm_type, osm_id) osm_type || '/' || osm_id, coalesce(tags ->> 'name', tags ->> 'brand')
    from raw.osm_object where osm_id = any(:osm_ids) and tags ?| array['name', 'brand']
    order by osm_type asc, osm_id asc, first_seen_at desc
)
