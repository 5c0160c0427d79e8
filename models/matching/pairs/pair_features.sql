{{ config(
    post_hook="{{ make_room(['leads_to_match', 'lead_names', 'object_names', 'token_blocks', 'pairs_to_compare']) }}"
) }}

with words as materialized (
    select unnest(string_to_array(rtrim(core_words), ' ')) as word, {{ area_cell('objects') }} as area
    from {{ ref('object_names') }} as objects
),

word_bearers as (
    select word || ' ' || area as word, count(*) as bearers
    from words
    where area is not null
    group by word, area
    union all
    -- A village has one bank, and the word is common all the same. So the region counts too, scaled down to a town.
    select word, count(*) * 5000 / (select greatest(count(*), 5000) from {{ ref('object_names') }}) as bearers
    from words
    group by word
),

-- In steps, so that one more shop in town does not change every score.
word_rarities as (
    select jsonb_object_agg(word, 1 - least(floor(ln(bearers + 0.5::float8) / ln(2::float8)), 8) / 8) as rarities
    from word_bearers
    where bearers > 1
),

compared as (
    select
        leads.noco_record_id,
        objects.object_number,
        objects.osm_type,
        objects.osm_id,
        leads.name_key as lead_name,
        objects.name_key as object_name,
        leads.core_words as lead_core,
        objects.core_words as object_core,
        concat(leads.street, objects.street, leads.city_key, objects.city_key) as places,
        {{ area_cell('objects') }} as area,
        leads.website as lead_website,
        objects.website as object_website,
        leads.city_key as lead_city,
        objects.city_key as object_city,
        objects.lat,
        objects.lon,
        objects.is_chain,
        objects.is_former_name,
        leads.is_main_name and objects.is_main_name as are_main_names,
        case
            when leads.name_letters = objects.name_letters then 1
            else {{ function('signature_similarity') }}(
                    leads.name_signature, {{ core_signature('leads') }},
                    objects.name_signature, {{ core_signature('objects') }}
                )
        end as name_likeness,
        -- Tesco and Tesco Express, Delhi and Dehli: trigrams make too little of both.
        starts_with(leads.core_words, objects.core_words) or starts_with(objects.core_words, leads.core_words)
            as same_beginning,
        abs(octet_length(leads.name_letters) - octet_length(objects.name_letters)) <= 1
        and bit_count(bitxor(leads.name_signature, objects.name_signature)) between 1 and 8
        and {{ function('is_respelling') }}(leads.name_letters, objects.name_letters) as respelled_name,
        leads.name_letters = objects.name_letters as same_name,
        {{ trigram_containment('leads.name_signature', 'objects.name_signature') }} as name_within,
        case when leads.city_key = objects.city_key then objects.namesakes_in_city else objects.namesakes end
            as namesakes,
        leads.street = objects.street as same_street,
        {{ trigram_containment('leads.street_signature', 'objects.street_signature') }} >= 0.6 as similar_street,
        leads.house_number as lead_number,
        objects.house_number as object_house_number,
        leads.unit = objects.unit as same_unit,
        leads.postcode_key = objects.postcode_key as same_postcode,
        starts_with(leads.postcode_key, objects.postcode_key) or starts_with(objects.postcode_key, leads.postcode_key)
            as postcodes_agree,
        left(leads.postcode_key, 3) = left(objects.postcode_key, 3) as same_district,
        case when leads.site_keys <> '{}' and objects.site_keys <> '{}' then leads.site_keys && objects.site_keys end
            as same_site,
        case
            when leads.phone_keys <> '{}' and objects.phone_keys <> '{}' then leads.phone_keys && objects.phone_keys
        end as same_phone,
        leads.category_group as lead_category,
        objects.category_group as object_category,
        {{ in_different_places('leads', 'objects') }} and {{ similar_towns('leads', 'objects') }} is not true
            as elsewhere,
        {{ metres_between('leads', 'objects') }} as distance_m,
        leads.radius_m,
        leads.likely_lat,
        leads.likely_lon
    from {{ ref('pairs_to_compare') }} as blocked
    inner join {{ ref('lead_names') }} as leads on blocked.noco_record_id = leads.noco_record_id
    inner join {{ ref('object_names') }} as objects on blocked.object_number = objects.object_number
    {{ computed_once() }}
),

plausible as (
    select
        *,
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
        end as address_verdict,
        {{ function('distance_m') }}(likely_lat, likely_lon, lat, lon) / radius_m as radii_away,
        case
            when name_likeness >= 0.5 or same_beginning then {{ function('name_objection') }}(lead_name, object_name)
        end as name_objection,
        {{ function('compare_words') }}(
            lead_name, lead_core, object_name, object_core, same_name or respelled_name, places, area,
            (select rarities from word_rarities)
        ) as words
    from compared
    where
        same_beginning or respelled_name
        or name_likeness >= case
            when same_street then 0.1::float8
            when distance_m <= {{ var('nearby_m') }} then 0.25
            when not similar_street or distance_m > {{ var('nearby_m') }} then 0.45
            else 0.3
        end
        or same_phone or same_site or distance_m <= {{ var('same_spot_m') }}
        or same_street and lead_number = object_house_number
    {{ computed_once() }}
)

-- Of several names, the two that are most alike count.
select distinct on (noco_record_id, object_number)
    noco_record_id,
    object_number,
    osm_type,
    osm_id,
    distance_m,
    is_chain or namesakes > 1 as has_branches,
    lead_category = object_category as same_category,
    lead_city = object_city as same_city,
    same_postcode,
    address_verdict,
    case when is_former_name then 'former_name' when not are_main_names then 'other_name' end as name_used,
    same_name,
    respelled_name,
    same_beginning and not same_name as same_beginning,
    name_likeness,
    name_within,
    words[1] as rare_shared_word,
    words[2] as shared_words,
    words[3] as rare_differing_words,
    name_objection = 'other_department' as other_department,
    name_objection = 'other_numeral' as other_numeral,
    case
        when address_verdict in ('same_address', 'overlapping_house_number', 'similar_address') or distance_m <= 100
            then 0
        else least(floor(ln(namesakes + 0.5::float8) / ln(2::float8)), 4) / 4
    end as has_namesakes,
    address_verdict = 'same_address' as same_address,
    address_verdict in ('overlapping_house_number', 'similar_address') as similar_address,
    address_verdict in ('same_street', 'similar_street', 'other_house_number') as same_street,
    address_verdict = 'same_house_number' as same_house_number,
    address_verdict in ('other_house_number', 'similar_street', 'other_street') and lead_number <> object_house_number
        as other_house_number,
    address_verdict = 'other_street' as other_street,
    not same_unit as other_unit,
    not postcodes_agree as other_postcode,
    not same_district as other_district,
    elsewhere and coalesce(distance_m > {{ var('nearby_m') }}, true) as other_town,
    (address_verdict is distinct from 'same_address') and radii_away <= 1.5 and radius_m <= 400 as at_the_address,
    (address_verdict is distinct from 'same_address') and radii_away <= 2 as near_the_address,
    (address_verdict is distinct from 'same_address') and radii_away > 4 as far_from_the_address,
    distance_m <= {{ var('same_spot_m') }} as same_spot,
    distance_m <= 75 as close_by,
    distance_m <= {{ var('nearby_m') }} as nearby,
    distance_m > {{ var('nearby_m') }} as far_apart,
    same_phone,
    not same_phone as other_phone,
    same_site as same_website,
    not same_site as other_website,
    same_site and {{ function('are_other_pages') }}(lead_website, object_website) as other_page,
    lead_category <> object_category and {{ function('categories_conflict') }}(lead_category, object_category)
        as other_category
from plausible
order by
    noco_record_id asc, object_number asc, name_likeness desc, are_main_names desc, is_former_name asc,
    lead_name asc, object_name asc
