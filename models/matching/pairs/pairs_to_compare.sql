{{ config(pre_hook=prefer_hash_joins()) }}

with leads as not materialized (
    select * from {{ ref('lead_names') }}
),

-- A lead's four nearest grid cells hold all within half a cell of it.
lead_tokens as (
    select noco_record_id, {{ token_hash('unnest(tokens)') }} as token, places
    from (
        select
            noco_record_id,
            tokens,
            array_remove(array[
                {{ token_hash('city_key') }}, {{ token_hash('postcode_key') }}, {{ token_hash('street') }},
                {{ token_hash("'?' || city_key") }}, {{ token_hash("'?'") }},
                {{ grid_cell(-0.5, -0.5) }}, {{ grid_cell(-0.5, 0.5) }},
                {{ grid_cell(0.5, -0.5) }}, {{ grid_cell(0.5, 0.5) }}
            ], null) as places
        from (
            select
                noco_record_id, {{ tokens_of_row() }} as tokens, street, city_key, postcode_key,
                coalesce(lat, likely_lat) as lat, coalesce(lon, likely_lon) as lon
            from leads
        ) as positioned
    ) as placed
),

-- A rare token brings its block. A common one is looked up again in each of the lead's places.
known_tokens as (
    select
        lead_tokens.noco_record_id,
        blocks.members,
        int8xor(
            lead_tokens.token, unnest(case when blocks.members is null then lead_tokens.places else '{null}' end)
        ) as local_token
    from lead_tokens
    inner join {{ ref('token_blocks') }} as blocks on lead_tokens.token = blocks.token and not blocks.is_local
),

blocks as (
    select known_tokens.noco_record_id, coalesce(known_tokens.members, local_blocks.members) as members
    from known_tokens
    left join {{ ref('token_blocks') }} as local_blocks
        on known_tokens.local_token = local_blocks.token and local_blocks.is_local
),

-- Rarest first, while the lead's allowance lasts. Blocks of one size go together, so no order decides.
budgeted as (
    select
        noco_record_id,
        members,
        sum(cardinality(members)) over (
            partition by noco_record_id order by cardinality(members)
            range between unbounded preceding and 1 preceding
        ) as spent
    from blocks
    where members is not null
),

towns as (
    select distinct city_key from {{ ref('region_objects') }}
    where is_live_business
),

object_spots as (
    select object_number, lat, lon, {{ spot_cell() }} as cell, count(*) over (partition by {{ spot_cell() }}) as crowd
    from {{ ref('object_names') }}
    where is_main_name
),

lead_spots as (
    select
        noco_record_id,
        lat,
        lon,
        unnest(array[
            {{ spot_cell(-0.5, -0.5) }}, {{ spot_cell(-0.5, 0.5) }},
            {{ spot_cell(0.5, -0.5) }}, {{ spot_cell(0.5, 0.5) }}
        ]) as cell
    from leads
    where lat is not null and is_main_name
),

-- The one object nearest to the lead's pin, whatever its name. In a crowd the nearest means nothing.
on_the_spot as (
    select distinct on (lead_spots.noco_record_id) lead_spots.noco_record_id, object_spots.object_number
    from lead_spots
    inner join object_spots using (cell)
    where
        object_spots.crowd <= {{ var('exact_block_limit') }}
        and {{ metres_between('lead_spots', 'object_spots') }} <= {{ var('same_spot_m') }}
    order by lead_spots.noco_record_id, {{ metres_between('lead_spots', 'object_spots') }}, object_spots.object_number
)

select noco_record_id, object_number from on_the_spot
union
select noco_record_id, object_number from {{ ref('exact_pairs') }}
where noco_record_id in (select leads.noco_record_id from leads)
union
select leads.noco_record_id, objects.object_number
from budgeted as blocks
inner join leads on blocks.noco_record_id = leads.noco_record_id
cross join unnest(blocks.members) as member
inner join {{ ref('object_names') }} as objects on member = objects.object_number
where
    coalesce(blocks.spent, 0) < {{ var('comparisons_per_lead') }}
    and leads.is_main_name and objects.is_main_name and case
        -- A scraper's job gave its own country to all that it found, over the border too.
        when
            leads.country <> objects.country
            and leads.country <> all((select {{ region_countries() }})::text[])
            then false
        -- Towns have several names, and pins slip; but then something else must agree.
        when leads.house_number = objects.house_number and leads.street = objects.street then true
        when leads.phone_keys && objects.phone_keys then true
        when leads.site_keys && objects.site_keys
            then coalesce({{ metres_between('leads', 'objects') }} <= {{ var('other_town_m') }}, true)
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
