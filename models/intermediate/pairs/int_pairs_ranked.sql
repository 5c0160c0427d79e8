{{ config(pre_hook=prefer_hash_joins()) }}

with objects as not materialized (
    select
        *,
        {{ object_number() }} as object_number,
        replace(name_key, ' ', '') as name_letters
    from {{ ref('int_objects_to_match') }}
),

leads as not materialized (
    select
        *,
        replace(name_key, ' ', '') as name_letters
    from {{ ref('int_leads_to_match') }}
),

object_keys as (
    {{ exact_keys('objects', 'object_number') }}
),

lead_keys as (
    {{ exact_keys('leads', 'noco_record_id') }}
),

object_keys_counted as (
    select
        *,
        count(*) over (partition by exact_key) as sharers,
        count(*) over (partition by exact_key, name_hash) as namesakes,
        row_number() over (partition by exact_key, name_hash order by object_number) as place
    from object_keys
),

-- A lead meets all objects under a key that few share. Under a crowded key it meets a sample of its
-- namesakes, and `crowd` keeps their true number. A chain's hotline never singles out one branch.
meetings as (
    select
        lead_keys.noco_record_id,
        counted.object_number,
        counted.key_rank,
        0 as crowd
    from lead_keys
    inner join object_keys_counted as counted on lead_keys.exact_key = counted.exact_key
    where counted.sharers <= {{ exact_block_limit() }}
    union all
    select
        lead_keys.noco_record_id,
        counted.object_number,
        counted.key_rank,
        counted.namesakes as crowd
    from lead_keys
    inner join object_keys_counted as counted
        on lead_keys.exact_key = counted.exact_key and lead_keys.name_hash = counted.name_hash
    where
        counted.sharers > {{ exact_block_limit() }}
        and counted.namesakes > 1
        and counted.place <= {{ exact_block_limit() }}
),

pairs as (
    select
        noco_record_id,
        object_number,
        max(crowd) as crowd,
        min(key_rank) filter (where crowd > 0) as crowd_rank
    from meetings
    group by noco_record_id, object_number
),

repeated_names as (
    select name_letters
    from objects
    group by name_letters
    having count(*) > 1
),

compared as (
    select
        pairs.noco_record_id,
        pairs.object_number,
        pairs.crowd,
        pairs.crowd_rank,
        objects.osm_type,
        objects.osm_id,
        leads.name_key as lead_name,
        objects.name_key as object_name,
        leads.site_keys && objects.site_keys as same_site,
        leads.phone_keys && objects.phone_keys as same_phone,
        leads.name_letters = objects.name_letters as same_name,
        leads.address_key = objects.address_key as same_address,
        -- No pin slips that far, so an equal street and number lie in another town.
        coalesce({{ function('distance_m') }}(leads.lat, leads.lon, objects.lat, objects.lon) > 25000, false)
            as far_apart,
        -- A street without a number does not tell a chain's branches apart.
        objects.address_key not like '%||' or repeated_names.name_letters is null as is_precise,
        leads.city_key = objects.city_key as same_city,
        leads.postcode_key = objects.postcode_key as same_postcode,
        leads.country = objects.country as same_country,
        leads.category_group = objects.category_group as same_category,
        {{ function('categories_conflict') }}(leads.category_group, objects.category_group) as other_trade,
        {{ in_different_places('leads', 'objects') }} or coalesce(leads.country <> objects.country, false) as elsewhere
    from pairs
    inner join leads on pairs.noco_record_id = leads.noco_record_id
    inner join objects on pairs.object_number = objects.object_number
    left join repeated_names on objects.name_letters = repeated_names.name_letters
),

-- A comparison with a blank is null, and so satisfies no rank.
ranked as (
    select
        noco_record_id,
        object_number,
        osm_type,
        osm_id,
        crowd,
        crowd_rank,
        case
            when
                same_site and same_phone and same_country and not other_trade
                -- A chain's site and hotline also belong to its branch in another town.
                and (same_city or same_postcode) is not false
                and (same_name or {{ function('names_compatible') }}(lead_name, object_name))
                then 3
            -- A chain has one site, one hotline, and a 1 High Street in many towns.
            when far_apart then null
            when same_site and same_name and same_address and is_precise and not elsewhere then 4
            when same_phone and same_name and same_address and (same_city or same_postcode) is not false then 5
            when
                same_name and same_address and is_precise
                and same_country and (same_city or same_postcode) and not other_trade
                then 6
        end as match_rank,
        array_remove(array[
            case when same_name then 'name' end,
            case when same_site then 'website' end,
            case when same_phone then 'phone' end,
            case when same_address then 'address' end,
            case when same_city then 'city' end,
            case when same_postcode then 'postcode' end,
            case when same_country then 'country' end,
            case when same_category then 'category' end
        ], null) as matched_fields
    from compared
    {{ computed_once() }}
),

with_best_rank as (
    select
        *,
        min(match_rank) over per_lead as best_rank,
        min(crowd_rank) over per_lead as best_crowd_rank,
        max(crowd) over per_lead as largest_crowd
    from ranked
    window per_lead as (partition by noco_record_id)
),

best as (
    select
        noco_record_id,
        object_number,
        osm_type,
        osm_id,
        match_rank,
        matched_fields,
        -- Those of a crowd that were not compared may match too.
        greatest(
            count(*) over (partition by noco_record_id),
            case when best_crowd_rank <= best_rank then largest_crowd end
        )::integer as objects_at_rank,
        (count(*) over (partition by object_number))::integer as leads_at_rank,
        row_number() over (
            partition by noco_record_id
            order by 'address' = any(matched_fields) desc, cardinality(matched_fields) desc, object_number asc
        ) as place
    from with_best_rank
    where match_rank = best_rank
)

select
    noco_record_id,
    osm_type,
    osm_id,
    match_rank,
    matched_fields,
    objects_at_rank,
    leads_at_rank,
    objects_at_rank = 1 and leads_at_rank = 1 as is_unique
from best
where place <= 5
