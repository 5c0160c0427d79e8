{{ config(pre_hook=prefer_hash_joins()) }}

with versions as not materialized (
    select
        versions.*,
        payloads.is_named_trade,
        payloads.has_trade,
        case
            when payloads.has_dates then {{ function('lifecycle') }}({{ tags_of('versions') }}, versions.seen_at)
            else payloads.lifecycle
        end as lifecycle
    from {{ ref('object_versions') }} as versions
    inner join {{ ref('payload_keys') }} as payloads using (payload_key)
),

last_businesses as (
    select distinct on (osm_id, osm_type) osm_type, osm_id, recency, tags_hash, payload_key, lat, lon, seen_at
    from versions
    where is_named_trade and (lifecycle ->> 'state' = 'ended') is not true
    -- The garden that is left of a restaurant is not its successor.
    order by osm_id asc, osm_type asc, has_trade desc, recency asc
),

sightings_here as (
    select distinct on (osm_id, osm_type)
        osm_type,
        osm_id,
        min(first_seen_at) over (partition by osm_id, osm_type) as first_seen_at,
        is_current,
        seen_at,
        snapshot_id
    from {{ ref('object_versions') }} as spans
    where region_id = {{ this_region() }}
    order by osm_id asc, osm_type asc, spans.first_seen_at desc
),

-- A deleted object can be restored, so only a deletion after every sighting stands.
deletions as (
    select osm_type, osm_id, max(deleted_at) as deleted_at
    from {{ source('ledger', 'osm_deletion') }} as deletions
    where not exists (
        select from {{ source('raw', 'osm_late_sighting') }} as late
        where
            late.osm_id = deletions.osm_id and late.osm_type = deletions.osm_type
            and late.seen_at >= deletions.deleted_at
    )
    group by osm_type, osm_id
),

-- An object that is gone or stripped is compared as the business that it last was.
objects as materialized (
    select
        osm_type,
        osm_id,
        newest.osm_version,
        newest.tags_hash,
        newest.payload_key,
        newest.lat as payload_lat,
        newest.lon as payload_lon,
        newest.seen_at as payload_seen_at,
        newest.snapshot_id as payload_snapshot_id,
        -- Old versions are pruned, and the ledger remembers when the first one began.
        least(here.first_seen_at, recorded.first_seen_at) as first_seen_at,
        here.seen_at as last_seen_at,
        here.snapshot_id as last_seen_snapshot_id,
        here.is_current and (deletions.deleted_at > newest.seen_at) is not true as is_live,
        case when deletions.deleted_at > newest.seen_at then deletions.deleted_at end as deleted_at,
        newest.lifecycle,
        coalesce(newest.lifecycle ->> 'state' = 'ended', false) as is_closed,
        newest.has_trade,
        coalesce(businesses.recency = 1, false) as is_business,
        businesses.tags_hash as business_tags_hash,
        businesses.seen_at as business_seen_at,
        coalesce(businesses.payload_key, newest.payload_key) as business_payload_key,
        coalesce(businesses.lat, newest.lat) as lat,
        coalesce(businesses.lon, newest.lon) as lon,
        newest.country,
        newest.stated_country
    from versions as newest
    inner join sightings_here as here using (osm_type, osm_id)
    left join last_businesses as businesses using (osm_type, osm_id)
    left join deletions using (osm_type, osm_id)
    left join (
        select osm_type, osm_id, first_seen_at from {{ source('ledger', 'osm_source_presence') }}
        where region_id = {{ this_region() }}
    ) as recorded using (osm_type, osm_id)
    where newest.recency = 1
),

contacts as (
    select
        objects.osm_type,
        objects.osm_id,
        count(*) filter (where objects.is_live and objects.is_business) over (partition by contact)
        + (not (objects.is_live and objects.is_business))::integer as businesses
    from objects
    inner join {{ ref('payload_keys') }} as keys on objects.business_payload_key = keys.payload_key
    cross join unnest(keys.site_keys || keys.phone_keys) as contact
),

chains as (
    select distinct osm_type, osm_id from contacts
    where businesses >= {{ var('least_chain_size') }}
),

area_edges as materialized (
    select * from {{ source('raw', 'area_edge') }}
    where region_id = {{ this_region() }}
),

-- Bands of latitude as high as the average edge, so that an object meets only the few edges of its own band.
area_bands as materialized (
    select greatest(avg(north_lat - south_lat), 1e-7) as height from area_edges
),

banded_edges as materialized (
    select
        area_edges.*,
        generate_series(floor(south_lat / height)::bigint, floor(north_lat / height)::bigint) as band
    from area_edges
    cross join area_bands
    where south_lat < north_lat
),

-- From inside, a line due east crosses an odd number of edges. That goes for holes and islands too.
inside_area as (
    select objects.osm_type, objects.osm_id
    from objects
    inner join banded_edges as edges on floor(objects.lat / (select height from area_bands))::bigint = edges.band
    where
        objects.lat >= edges.south_lat and objects.lat < edges.north_lat
        and (objects.lon - edges.south_lon) * (edges.north_lat - edges.south_lat)
        < (objects.lat - edges.south_lat) * (edges.north_lon - edges.south_lon)
    group by objects.osm_type, objects.osm_id
    having count(*) % 2 = 1
)

select
    objects.*,
    objects.is_live and objects.is_business as is_live_business,
    objects.business_tags_hash is not null as was_business,
    keys.has_brand and objects.business_tags_hash is not null or chains.osm_id is not null as is_chain,
    {{ key_columns('keys') }},
    {{ name_columns('keys') }},
    nullif(keys.website, '') as website,
    -- Outlines are loaded as points, so their size is judged by their kind.
    case
        when objects.osm_type = 'node' then null
        when objects.osm_type = 'way'
            and keys.category_group
            not in ('lodging', 'inn', 'sport', 'health', 'education', 'culture', 'events', 'wellness')
            then null
        when keys.is_building then {{ var('building_reach_m') }}
        else {{ var('grounds_reach_m') }}
    end as outline_m,
    md5(row({{ key_columns('keys') }}, objects.stated_country)::text) as compared_hash,
    inside_area.osm_id is null and exists (select from area_edges) as is_outside_area
from objects
inner join {{ ref('payload_keys') }} as keys on objects.business_payload_key = keys.payload_key
left join chains using (osm_type, osm_id)
left join inside_area using (osm_type, osm_id)
