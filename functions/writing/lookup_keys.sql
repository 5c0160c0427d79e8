{%- set columns -%}
    osm_ref text, name_key text, site_keys text[], phone_keys text[], address_key text, lat float8, lon float8
{%- endset -%}

with business as (
    select * from jsonb_to_record(keys) as given ({{ columns }})
),

blocks as (
    select
        unnest(array[
            osm_ref,
            'named ' || replace(nullif(name_key, ''), ' ', ''),
            'named ' || replace({{ function('name_core') }}(name_key), ' ', ''),
            'at ' || left(name_key, 3) || address_key
        ] || site_keys || phone_keys) as block
    from business
    union all
    -- The cells under the corners of a small box, so that neighbours share one.
    select 'near ' || left(name_key, 3) || floor((lat + north) / 0.002) || ' ' || floor((lon + east) / 0.004) as block
    from business
    cross join (values (0, 0), (0, 0.002), (0.001, 0), (0.001, 0.002)) as corner (north, east)
)

select coalesce(array_agg(left(block, 300)), '{}')
from blocks
where block is not null
