with leads as materialized (
    select * from {{ ref('leads_to_match') }} as leads
    where
        (name_key is not null or phone_keys <> '{}' or site_keys <> '{}')
        and not exists (
            select 1 from {{ ref('exact_pairs') }} as exact
            where exact.noco_record_id = leads.noco_record_id and exact.is_best
        )
),

lead_lookups as materialized (
    select noco_record_id, {{ address_lookups() }}
    from (select *, {{ address_parts() }} from leads) as addresses
    where lat is null
),

object_lookups as (
    select
        {{ address_lookups() }},
        -- Whole millionths of a degree add up to the same in any order.
        (lat * 1e6)::integer as north,
        (lon * 1e6)::integer as east
    from {{ ref('object_names') }}
    where lat is not null and lon is not null and is_main_name
),

gazetteer as (
    select
        lookup,
        sum(north)::float8 / count(*) / 1e6 as lat,
        sum(east)::float8 / count(*) / 1e6 as lon,
        -- A third of the objects' extent, and a margin that shrinks as more of them agree.
        50 + max(slack_m) / count(*) + {{ function('distance_m') }}(
            min(north)::float8 / 1e6, min(east)::float8 / 1e6, max(north)::float8 / 1e6, max(east)::float8 / 1e6
        ) / 3 as radius_m
    from object_lookups
    where lookup in (select lead_lookups.lookup from lead_lookups)
    group by lookup
),

-- A lead without a position is likely among the objects that have its address, street or postcode.
placed as (
    select distinct on (lead_lookups.noco_record_id)
        lead_lookups.noco_record_id,
        gazetteer.lat as likely_lat,
        gazetteer.lon as likely_lon,
        gazetteer.radius_m
    from lead_lookups
    inner join gazetteer using (lookup)
    where gazetteer.radius_m <= 5000
    order by lead_lookups.noco_record_id, gazetteer.radius_m, gazetteer.lat, gazetteer.lon
),

names as (
    select *, unnest(array[name_key] || {{ function('loose_name_keys') }}(array[name_key])) as name from leads
)

select
    noco_record_id,
    {{ likeness_columns() }},
    placed.likely_lat,
    placed.likely_lon,
    placed.radius_m
from names
{{ joined_signatures() }}
left join placed using (noco_record_id)
