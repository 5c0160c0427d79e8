with located as materialized (
    select
        stored.*,
        {{ country_of('stored') }} as iso_country,
        {{ function('position_of') }}(stored.maps_link, stored.raw_json) as lat_lon
    from jsonb_populate_record(null::{{ source('raw', 'lead') }}, record) as stored
),

keyed as (
    select
        {{ match_keys('name', 'website', 'phone', 'address', 'city', 'postcode', 'category', 'iso_country') }},
        iso_country as country,
        lat_lon[1] as lat,
        lat_lon[2] as lon,
        coalesce(
            {{ function('osm_ref_of_url') }}(osm_url),
            {{ function('osm_type_of') }}(osm_type) || '/' || {{ function('osm_id_of') }}(osm_id)
        ) as osm_ref
    from located
)

select to_jsonb(keyed) from keyed
