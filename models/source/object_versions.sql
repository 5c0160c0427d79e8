with newest_snapshots as (
    select distinct on (region_id) region_id, id as snapshot_id, data_time
    from {{ source('ledger', 'source_snapshot') }}
    where is_in_sequence
    order by region_id asc, data_time desc
),

region as materialized (
    select
        {{ region_countries() }} as countries,
        -- Geofabrik's index calls Singapore Malaysia. It serves only until a load has looked for boundaries.
        exists (
            select from {{ source('raw', 'region_setting') }}
            where region_id = {{ this_region() }} and countries <> '{}'
        ) or not exists (
            select from {{ source('ledger', 'source_snapshot') }}
            where region_id = {{ this_region() }} and is_in_sequence and extract_metadata_json ? 'countries_seen'
        ) as is_trusted
),

versions as (
    select
        spans.osm_type::text as osm_type,
        spans.osm_id,
        spans.region_id,
        spans.osm_version,
        spans.tags_hash,
        spans.surroundings_hash,
        spans.lat,
        spans.lon,
        spans.first_seen_at,
        spans.last_seen_at is null as is_current,
        coalesce(spans.last_seen_at, newest.data_time) as seen_at,
        coalesce(spans.last_snapshot_id, newest.snapshot_id) as snapshot_id,
        {{ function('country_code') }}(spans.tags ->> 'addr:country') as tagged_country,
        positions.countries as position_countries
    from {{ source('raw', 'osm_object') }} as spans
    left join newest_snapshots as newest using (region_id)
    left join {{ source('raw', 'osm_position') }} as positions using (lat, lon)
    where (spans.osm_id, spans.osm_type) in (
        select here.osm_id, here.osm_type from {{ source('raw', 'osm_span') }} as here
        where here.region_id = {{ this_region() }}
    )
),

placed as (
    select
        versions.*,
        row_number() over newest_first as recency,
        first_value(case
            when tagged_country is not null then tagged_country
            when position_countries is null
                then (select countries[1] from region where cardinality(countries) = 1 and is_trusted)
            when cardinality(position_countries) < 2 then position_countries[1]
            -- Outlines nest (Réunion in France) or overlap, and the region says which of them the operator means.
            else coalesce(
                (
                    select outlines.country
                    from unnest(position_countries) with ordinality as outlines (country, depth)
                    where outlines.country in (select unnest(countries) from region)
                    order by outlines.depth
                    limit 1
                ),
                position_countries[1]
            )
        end) over newest_first as country
    from versions
    window newest_first as (
        partition by osm_id, osm_type
        order by seen_at desc, osm_version desc nulls last, lat is null, region_id collate "C"
    )
)

select
    osm_type,
    osm_id,
    recency,
    region_id,
    osm_version,
    tags_hash,
    surroundings_hash,
    lat,
    lon,
    first_seen_at,
    is_current,
    seen_at,
    snapshot_id,
    country,
    coalesce(tagged_country, (select countries[1] from region where cardinality(countries) = 1)) as stated_country,
    md5(concat(tags_hash, country, surroundings_hash))::uuid as payload_key,
    row_number() over (partition by tags_hash, country, surroundings_hash order by osm_id, osm_type, recency) = 1
        as is_first_with_key
from placed
