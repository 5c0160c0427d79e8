{{ kept(['noco_record_id'], rebuilt_by=['int_leads_profiled', 'int_objects_profiled']) }}
{{ config(pre_hook=prefer_hash_joins()) }}

with lead_lookups as materialized (
    select noco_record_id, {{ address_lookups() }}
    from {{ ref('int_leads_profiled') }}
    where lat is null and is_main_name
),

object_lookups as (
    select
        {{ address_lookups() }},
        -- Whole millionths of a degree add up to the same in any order.
        (lat * 1e6)::integer as north,
        (lon * 1e6)::integer as east
    from {{ ref('int_objects_profiled') }}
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
)

select distinct on (lead_lookups.noco_record_id)
    lead_lookups.noco_record_id,
    gazetteer.lat as likely_lat,
    gazetteer.lon as likely_lon,
    gazetteer.radius_m
from lead_lookups
inner join gazetteer on lead_lookups.lookup = gazetteer.lookup
where gazetteer.radius_m <= 5000
order by lead_lookups.noco_record_id, gazetteer.radius_m, gazetteer.lat, gazetteer.lon
