{{ config(pre_hook=prefer_hash_joins()) }}

with compared as (
    select
        leads.noco_record_id,
        objects.object_number,
        objects.osm_type,
        objects.osm_id,
        leads.house_number as lead_number,
        objects.house_number as object_house_number,
        case
            when leads.name_letters = objects.name_letters then 1
            else {{ function('signature_similarity') }}(
                    leads.name_signature, leads.core_signature, objects.name_signature, objects.core_signature
                )
        end as trigram_likeness,
        -- Tesco and Tesco Express, Delhi and Dehli: trigrams make too little of both.
        starts_with(leads.core_words, objects.core_words) or starts_with(objects.core_words, leads.core_words)
        or (
            abs(octet_length(leads.name_letters) - octet_length(objects.name_letters)) <= 1
            and bit_count(bitxor(leads.name_signature, objects.name_signature)) between 1 and 8
            and {{ function('is_respelling') }}(leads.name_letters, objects.name_letters)
        ) as is_variant,
        leads.name_letters = objects.name_letters as same_name,
        case when leads.city_key = objects.city_key then objects.namesakes_in_city else objects.namesakes end
            as namesakes,
        leads.street = objects.street as same_street,
        {{ trigram_overlap('leads.street_signature', 'objects.street_signature') }} >= 0.6 as similar_street,
        leads.unit = objects.unit as same_unit,
        leads.city_key = objects.city_key as same_city,
        leads.postcode_key = objects.postcode_key as same_postcode,
        left(leads.postcode_key, 3) = left(objects.postcode_key, 3) as same_district,
        case when leads.site_keys <> '{}' and objects.site_keys <> '{}' then leads.site_keys && objects.site_keys end
            as same_site,
        case
            when leads.phone_keys <> '{}' and objects.phone_keys <> '{}' then leads.phone_keys && objects.phone_keys
        end as same_phone,
        case
            when leads.category_group <> objects.category_group
                then {{ function('categories_conflict') }}(leads.category_group, objects.category_group)
        end as other_trade,
        {{ in_different_places('leads', 'objects') }} as elsewhere,
        {{ function('distance_m') }}(leads.lat, leads.lon, objects.lat, objects.lon) as distance_m,
        placed.radius_m,
        {{ function('distance_m') }}(placed.likely_lat, placed.likely_lon, objects.lat, objects.lon)
        / placed.radius_m as radii_away
    from {{ ref('int_pairs_blocked') }} as blocked
    inner join {{ ref('int_leads_profiled') }} as leads on blocked.noco_record_id = leads.noco_record_id
    left join {{ ref('int_leads_placed') }} as placed on blocked.noco_record_id = placed.noco_record_id
    inner join {{ ref('int_objects_profiled') }} as objects on blocked.object_number = objects.object_number
    {{ computed_once() }}
),

plausible as (
    select
        *,
        greatest(trigram_likeness, case when is_variant then 0.45 + trigram_likeness / 2 end) as name_likeness,
        case
            when same_street and lead_number = object_house_number then 'same_address'
            when same_street and {{ function('house_numbers_overlap') }}(lead_number, object_house_number)
                then 'overlapping_house_number'
            when same_street and lead_number <> object_house_number then 'other_house_number'
            when same_street then 'same_street'
            when similar_street and {{ function('house_numbers_overlap') }}(lead_number, object_house_number)
                then 'similar_address'
            when similar_street then 'similar_street'
            when not same_street and lead_number = object_house_number then 'same_house_number'
            when not same_street then 'other_street'
        end as address_verdict
    from compared
    where is_variant or trigram_likeness >= 0.3 or trigram_likeness >= 0.1 and (same_street or same_phone)
    {{ computed_once() }}
),

-- Log-odds. An equal name that no other object bears is likely by itself; a chain's is not.
-- Without a float among its results, a case would be reckoned in numeric, which is slow.
weighed as (
    select
        *,
        case
            when address_verdict in ('same_address', 'overlapping_house_number', 'similar_address') then 0
            when distance_m <= 100 then 0
            when same_street or same_phone or same_postcode or distance_m <= 250 then 0.4::float8
            else 1
        end as share_of_doubt,
        -6.5 + 8.1 * name_likeness
        + case address_verdict
            when 'same_address' then 3.5::float8
            when 'overlapping_house_number' then 3
            when 'similar_address' then 2.8
            when 'same_street' then 1.2
            when 'similar_street' then 0
            when 'other_house_number' then 0.2
            when 'same_house_number' then 1.5
            when 'other_street' then -1.2
            else 0
        end
        + case
            when radii_away is null or address_verdict in ('same_address', 'overlapping_house_number') then 0
            -- The tighter the address is placed, the more it says to stand there.
            else greatest(-2.5, least(1.5, 0.5 * ln(8000 / radius_m)) - 0.8 * ln(1 + radii_away ^ 2))
        end
        + case when not same_unit then -1 else 0 end
        + case when same_postcode then 1 when not same_district then -1 else 0 end
        + case when elsewhere and coalesce(distance_m > 250, true) then -1.5::float8 else 0 end
        + case when same_phone then 2.5::float8 when not same_phone then -0.7 else 0 end
        + case when same_site then 1::float8 when not same_site then -0.7 else 0 end
        + case when other_trade then -2 else 0 end
        + case
            when distance_m <= 30 then 3::float8
            when distance_m <= 100 then 2
            when distance_m <= 250 then 0.5
            when distance_m <= 1000 then -1.5
            when distance_m > 1000 then -3.5
            else 0
        end as evidence
    from plausible
    {{ computed_once() }}
),

-- Where the lead's name is a chain's, every pair that rests on the name alone is in doubt.
doubted as (
    select
        *,
        evidence - share_of_doubt * least(2.5, ln(greatest(
            namesakes, max(namesakes) filter (where name_likeness >= 0.75) over (partition by noco_record_id)
        )::float8)) as log_odds
    from weighed
    where evidence >= -3.5
),

ordered as (
    select
        *,
        row_number() over (
            partition by noco_record_id order by log_odds desc, distance_m asc, object_number asc
        ) as place
    from doubted
)

select
    noco_record_id,
    osm_type,
    osm_id,
    case when distance_m <= 250 then 7 else 8 end as match_rank,
    round((1 / (1 + exp(-log_odds)))::numeric, 3) as score,
    place::integer as place,
    array_remove(array[
        case
            when same_name then 'same_name'
            when name_likeness >= 0.5 then 'similar_name'
            else 'partly_similar_name'
        end,
        case when namesakes > 1 then 'has_namesakes' end,
        case when distance_m <= 250 then 'nearby' when distance_m > 250 then 'far_apart' end,
        address_verdict,
        case
            when address_verdict = 'same_address' then null
            when radii_away <= 2 then 'near_the_address'
            when radii_away > 5 then 'far_from_the_address'
        end,
        case when not same_unit then 'other_unit' end,
        case when same_postcode then 'same_postcode' when not same_postcode then 'other_postcode' end,
        case when same_city then 'same_city' when not same_city then 'other_city' end,
        case when same_phone then 'same_phone' when not same_phone then 'other_phone' end,
        case when same_site then 'same_website' when not same_site then 'other_website' end,
        case when other_trade then 'other_category' end
    ], null) as reasons,
    round(distance_m::numeric, 1)::float8 as distance_m
from ordered
where place <= 3
