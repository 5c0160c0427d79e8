select array(
    select left(block, 300)
    from jsonb_to_record(keys) as business (
        osm_ref text, name_key text, site_keys text[], phone_keys text[], address_key text, lat float8, lon float8
    )
    cross join unnest(
        array[
            business.osm_ref,
            'named ' || replace(nullif(business.name_key, ''), ' ', ''),
            'named ' || replace({{ function('name_core') }}(business.name_key), ' ', '')
        ] || {{ business_blocks('business', 50) }}
    ) as block
    where block is not null
)
