{{ kept(['noco_record_id']) }}
{{ config(pre_hook='set local enable_memoize = off', indexes=[{'columns': ['noco_record_id'], 'unique': true}]) }}

with leads as not materialized (
    select
        *,
        -- Other scrapers may keep ids of their own in the id columns, so those count on OSM rows only.
        osm_id is not null and (is_osm_source or url_osm_id is not null) as has_own_id
    from {{ ref('int_leads_normalized') }}
),

objects as not materialized (
    select * from {{ ref('int_objects_keyed') }}
),

mappings as not materialized (
    select * from {{ ref('stg_mappings') }}
    where active
),

region_countries as materialized (
    select {{ region_countries() }} as countries
),

other_countries as materialized (
    select array_agg(distinct objects.country) as countries
    from objects cross join region_countries
    where objects.country <> all(region_countries.countries)
),

-- One object over the border must not bring in that whole country's leads.
leads_from_elsewhere as (
    select * from leads
    where country is null or country = any((select other_countries.countries from other_countries)::text[])
    union all
    select * from leads
    where (select region_countries.countries = '{}' from region_countries)
),

in_countries as materialized (
    select noco_record_id, loaded_in, osm_type, osm_id, has_own_id from leads
    where country = any((select region_countries.countries from region_countries)::text[])
),

others as (
    select leads.noco_record_id from leads inner join objects using (osm_type, osm_id)
    union
    select mappings.noco_record_id from mappings inner join objects using (osm_type, osm_id)
    union
    select noco_record_id from leads
    where country is null and (osm_id is not null or problems <> '{}')
    union
    select noco_record_id from leads_from_elsewhere
    where replace(name_key, ' ', '') in (select replace(objects.name_key, ' ', '') from objects)
    union
    select noco_record_id from leads_from_elsewhere
    where site_keys[1] in (select objects.site_keys[1] from objects)
    union
    select noco_record_id from leads_from_elsewhere
    where phone_keys[1] in (select objects.phone_keys[1] from objects)
    union
    select noco_record_id from leads_from_elsewhere
    where (country, postcode_key, address_key) in (
        select objects.country, objects.postcode_key, objects.address_key from objects
    )
    except
    select noco_record_id from in_countries
),

-- The planner overrates how many leads that is, and would read the whole table. So each is looked up by its key.
identified as (
    select * from in_countries
    union all
    select leads.noco_record_id, leads.loaded_in, leads.osm_type, leads.osm_id, leads.has_own_id
    from others
    cross join {{ row_by_key('leads', 'noco_record_id', 'others') }} as leads
)

select
    identified.noco_record_id,
    identified.loaded_in,
    identified.has_own_id,
    mappings.mapping_id,
    own_object.osm_id is not null as is_own_id_here,
    case
        when mappings.mapping_id is not null then mapped_object.osm_id is null
        when not identified.has_own_id or own_object.osm_id is not null then false
        else exists (
            select 1 from {{ source('raw', 'osm_object') }} as seen
            where seen.osm_id = identified.osm_id and seen.osm_type = identified.osm_type
        )
    end as belongs_elsewhere
from identified
left join mappings using (noco_record_id)
left join objects as mapped_object
    on mappings.osm_type = mapped_object.osm_type and mappings.osm_id = mapped_object.osm_id
left join objects as own_object
    on identified.has_own_id and identified.osm_type = own_object.osm_type and identified.osm_id = own_object.osm_id
