{{ kept(['noco_record_id'], follows=['int_leads_to_block']) }}
{{ config(pre_hook=prefer_hash_joins()) }}

with leads as not materialized (
    select * from {{ touched(ref('int_leads_profiled')) }} as profiled
),

towns as (
    select distinct city_key from {{ ref('int_objects_to_match') }}
),

object_spots as (
    select object_number, lat, lon, {{ spot_cell() }} as cell, count(*) over (partition by {{ spot_cell() }}) as crowd
    from {{ ref('int_objects_profiled') }}
    where is_main_name
),

lead_spots as (
    select
        noco_record_id,
        lat,
        lon,
        unnest({{ nearest_spot_cells() }}) as cell
    from leads
    where lat is not null and is_main_name
),

-- The one object nearest to the lead's pin, whatever its name. In a crowd the nearest means nothing.
on_the_spot as (
    select distinct on (lead_spots.noco_record_id) lead_spots.noco_record_id, object_spots.object_number
    from lead_spots
    inner join object_spots using (cell)
    where
        object_spots.crowd <= {{ exact_block_limit() }}
        and {{ metres_between('lead_spots', 'object_spots') }} <= {{ same_spot_m() }}
    order by lead_spots.noco_record_id, {{ metres_between('lead_spots', 'object_spots') }}, object_spots.object_number
)

select noco_record_id, object_number from on_the_spot
union
select noco_record_id, object_number from {{ ref('int_pairs_exact') }}
where noco_record_id in (select leads.noco_record_id from leads)
union
select leads.noco_record_id, objects.object_number
from {{ ref('int_lead_blocks') }} as blocks
inner join leads on blocks.noco_record_id = leads.noco_record_id
cross join unnest(blocks.members) as member
inner join {{ ref('int_objects_profiled') }} as objects on member = objects.object_number
where
    leads.is_main_name and objects.is_main_name and case
        -- A scraper's job gave its own country to all that it found, over the border too.
        when
            leads.country <> objects.country
            and leads.country <> all((select region.countries from {{ ref('int_region_countries') }} as region)::text[])
            then false
        -- Towns have several names, and pins slip; but then something else must agree.
        when leads.house_number = objects.house_number and leads.street = objects.street then true
        when leads.phone_keys && objects.phone_keys then true
        when leads.site_keys && objects.site_keys
            then coalesce({{ metres_between('leads', 'objects') }} <= {{ other_town_m() }}, true)
        -- A hundredth of a degree of latitude is over 1,000 m, which spares most pairs the trigonometry.
        when abs(leads.lat - objects.lat) > 0.01 then false
        else coalesce(
            {{ metres_between('leads', 'objects') }} <= 1000,
            not {{ in_different_places('leads', 'objects') }}
            or {{ similar_towns('leads', 'objects') }}
            or {{ trigram_containment('leads.street_signature', 'objects.street_signature') }} >= 0.8
            and leads.house_number = objects.house_number
            -- No object calls its town so: it may be the same one in another language.
            or objects.namesakes = 1
            and {{ trigram_containment('leads.name_signature', 'objects.name_signature') }} >= 0.7
            and (leads.city_key in (select towns.city_key from towns)) is not true,
            false
        )
    end
