select array(
    select left(block, 300)
    from jsonb_to_record(keys) as business (
        osm_ref text, name_key text, site_keys text[], phone_keys text[], address_key text, lat float8, lon float8
    )
    cross join unnest(
        array[
            business.osm_ref,
            'named ' || replace(nullif(business.name_key, ''), ' ', ''),
            'named ' || replace({{ function('name_core') }}(business.name_key), ' ', ''),
            'at ' || left(business.name_key, 3) || business.address_key
        ] || business.site_keys || business.phone_keys || array(
            -- The cells under the corners of a small box, so that neighbours share one.
            select
                'near ' || left(business.name_key, 3) || floor((business.lat + corner.north) / 0.002) || ' '
                || floor((business.lon + corner.east) / 0.004)
            from (values (0, 0), (0, 0.002), (0.001, 0), (0.001, 0.002)) as corner (north, east)
        )
    ) as block
    where block is not null
)
