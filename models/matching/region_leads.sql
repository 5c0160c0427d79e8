{%- set country_fields = column_array(country_columns()) -%}
with leads as not materialized (
    select
        *,
        -- Other scrapers may keep ids of their own in the id columns, so those count on OSM rows only.
        osm_id is not null and (is_osm_source or url_osm_id is not null) as has_own_id
    from {{ ref('normalized_leads') }}
),

objects as not materialized (
    select * from {{ ref('region_objects') }}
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

in_countries as not materialized (
    select * from leads
    where country = any((select region_countries.countries from region_countries)::text[])
),

others as (
    select leads.noco_record_id from leads inner join objects using (osm_type, osm_id)
    union
    select mappings.noco_record_id from mappings inner join objects using (osm_type, osm_id)
    union
    select noco_record_id from leads
    -- A table without a column for the country may have any of its rows here.
    where country is null and (osm_id is not null or problems <> '{}' or {{ absent_fields() }} @> {{ country_fields }})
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
concerned as (
    select * from in_countries
    union all
    select leads.* from others cross join {{ row_by_key('leads', 'others') }} as leads
)

select
    concerned.*,
    mappings.mapping_id,
    own_object.osm_id is not null as is_own_id_here,
    case
        when mappings.mapping_id is not null then mapped_object.osm_id is null
        when not concerned.has_own_id or own_object.osm_id is not null then false
        else exists (
            select 1 from {{ source('raw', 'osm_span') }} as seen
            where seen.osm_id = concerned.osm_id and seen.osm_type = concerned.osm_type
        )
    end as belongs_elsewhere
from concerned
left join mappings using (noco_record_id)
left join objects as mapped_object
    on mappings.osm_type = mapped_object.osm_type and mappings.osm_id = mapped_object.osm_id
left join objects as own_object
    on concerned.has_own_id and concerned.osm_type = own_object.osm_type and concerned.osm_id = own_object.osm_id
