{{ kept(['osm_type', 'osm_id'], follows=['int_objects_versioned']) }}
{{ config(pre_hook=prefer_hash_joins()) }}

with newest_snapshots as materialized (
    select distinct on (region_id) *
    from {{ ref('stg_osm_snapshots') }}
    order by region_id asc, data_time desc
),

-- Every profile, in use or not, so that choosing or retiring one never changes what was a business.
taking_rules as materialized (
    select * from {{ ref('int_profile_rules_parsed') }}
    where has_taxonomy
),

sightings_here as (
    select distinct on (spans.osm_id, spans.osm_type)
        spans.osm_type,
        spans.osm_id,
        min(spans.first_seen_at) over (partition by spans.osm_id, spans.osm_type) as first_seen_at,
        spans.last_seen_at,
        spans.last_snapshot_id,
        newest.data_time as newest_at,
        newest.snapshot_id as newest_snapshot_id
    from {{ touched(source('raw', 'osm_object')) }} as spans
    inner join newest_snapshots as newest using (region_id)
    where spans.region_id = {{ this_region() }}
    order by spans.osm_id asc, spans.osm_type asc, spans.first_seen_at desc
),

spans_anywhere as materialized (
    select
        spans.osm_type,
        spans.osm_id,
        spans.osm_version,
        spans.tags,
        spans.lat,
        spans.lon,
        coalesce(spans.last_seen_at, newest.data_time) as seen_at,
        coalesce(spans.last_snapshot_id, newest.snapshot_id) as snapshot_id,
        {{ function('business_name') }}(spans.tags) is not null as is_named,
        {{ function('business_category') }}(spans.tags) is not null as has_business_key,
        {{ function('is_closed') }}(spans.tags)
        or {{ function('has_ended') }}(spans.tags, coalesce(spans.last_seen_at, newest.data_time)) as is_closed,
        row_number() over (
            partition by spans.osm_id, spans.osm_type
            order by
                coalesce(spans.last_seen_at, newest.data_time) desc,
                spans.osm_version desc nulls last,
                spans.lat is null,
                spans.region_id collate "C"
        ) as recency
    from sightings_here
    cross join {{ rows_of_object(source('raw', 'osm_object'), 'sightings_here') }} as spans
    left join newest_snapshots as newest using (region_id)
),

spans_without_business_key as (
    select * from spans_anywhere
    where is_named and not is_closed and not has_business_key
),

taken_spans as (
    {{ rule_matches(
        'spans_without_business_key', 'taking_rules', ['osm_type', 'osm_id', 'recency', 'tags', 'lat', 'lon', 'seen_at']
    ) }}
),

business_spans as (
    select
        osm_type,
        osm_id,
        recency,
        tags,
        lat,
        lon,
        seen_at
    from spans_anywhere
    where is_named and not is_closed and has_business_key
    union all
    select
        osm_type,
        osm_id,
        recency,
        tags,
        lat,
        lon,
        seen_at
    from taken_spans
),

last_business_spans as (
    select distinct on (osm_id, osm_type) *
    from business_spans
    order by osm_id, osm_type, recency
),

-- A deleted object can be restored, so only a deletion after every sighting stands.
deletions as (
    select
        deletions.osm_type,
        deletions.osm_id,
        max(deletions.deleted_at) as deleted_at
    from {{ source('ledger', 'osm_deletion') }} as deletions
    where
        not exists (
            select from {{ source('raw', 'osm_late_sighting') }} as late
            where
                late.osm_id = deletions.osm_id
                and late.osm_type = deletions.osm_type
                and late.seen_at >= deletions.deleted_at
        )
    group by deletions.osm_type, deletions.osm_id
),

region as materialized (
    select * from {{ ref('int_region_countries') }}
),

objects as (
    select
        here.osm_type,
        here.osm_id,
        payloads.osm_version,
        payloads.tags,
        payloads.lat,
        payloads.lon,
        md5({{ payload_of('payloads') }}::text) as payload_hash,
        nullif(payloads.seen_at, here.newest_at) as payload_seen_at,
        nullif(payloads.snapshot_id, here.newest_snapshot_id) as payload_snapshot_id,
        -- Old spans are pruned, and the ledger remembers when the first one began.
        least(here.first_seen_at, recorded.first_seen_at) as first_seen_at,
        here.last_seen_at,
        here.last_snapshot_id as last_seen_snapshot_id,
        here.last_seen_at is null and deletions.deleted_at is null as is_live,
        deletions.deleted_at,
        coalesce(businesses.recency = 1, false) as is_business,
        payloads.is_closed,
        {{ function('country_code') }}(payloads.tags ->> 'addr:country') as tagged_country,
        positions.countries as position_countries,
        case when businesses.recency > 1 then businesses.tags end as former_business_tags,
        businesses.lat as business_lat,
        businesses.lon as business_lon,
        nullif(businesses.seen_at, here.newest_at) as business_seen_at
    from sightings_here as here
    inner join spans_anywhere as payloads using (osm_id, osm_type)
    left join last_business_spans as businesses using (osm_id, osm_type)
    left join {{ source('raw', 'osm_position') }} as positions
        on payloads.lat = positions.lat and payloads.lon = positions.lon
    left join deletions
        on
            here.osm_id = deletions.osm_id
            and here.osm_type = deletions.osm_type
            and payloads.seen_at < deletions.deleted_at
    left join {{ source('ledger', 'osm_source_presence') }} as recorded
        on
            recorded.region_id = {{ this_region() }}
            and here.osm_id = recorded.osm_id
            and here.osm_type = recorded.osm_type
    where payloads.recency = 1
    {{ computed_once() }}
)

select
    *,
    case
        when tagged_country is not null then tagged_country
        when position_countries is null then (select only_country from region)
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
    end as country,
    coalesce(
        tagged_country,
        (
            select countries[1] from region
            where cardinality(countries) = 1
        )
    ) as stated_country
from objects
