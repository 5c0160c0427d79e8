{{ config(pre_hook=prefer_hash_joins()) }}

with objects as not materialized (
    select
        *,
        {{ object_number() }} as object_number,
        replace(name_key, ' ', '') as name_letters
    from {{ ref('region_objects') }}
    where is_live_business
),

leads as not materialized (
    select
        *,
        replace(name_key, ' ', '') as name_letters
    from {{ ref('leads_to_match') }}
),

object_names as not materialized (
    select
        object_number, site_keys, phone_keys, country, city_key, postcode_key, address_key, name_key,
        replace(unnest(name_keys), ' ', '') as name_letters
    from objects
),

object_keys as (
    {{ exact_keys('objects', 'object_names', 'object_number') }}
),

lead_keys as (
    {{ exact_keys('leads', 'leads', 'noco_record_id') }}
),

object_keys_counted as (
    select
        *,
        count(*) over (partition by exact_key) as sharers
    from object_keys
),

pairs as (
    select distinct lead_keys.noco_record_id, counted.object_number
    from lead_keys
    inner join object_keys_counted as counted on lead_keys.exact_key = counted.exact_key
    where counted.sharers <= {{ var('exact_block_limit') }}
),

name_counts as materialized (
    select name_letters, count(*) as bearers
    from objects
    group by name_letters
    having count(*) > 1
),

compared as (
    select
        pairs.noco_record_id,
        pairs.object_number,
        objects.osm_type,
        objects.osm_id,
        leads.name_key as lead_name,
        objects.name_key as object_name,
        leads.site_keys && objects.site_keys as same_site,
        leads.phone_keys && objects.phone_keys as same_phone,
        leads.name_letters = objects.name_letters or leads.name_key = any(objects.name_keys) as same_name,
        leads.address_key = objects.address_key as same_address,
        split_part(leads.address_key, '|', 2) = nullif(split_part(objects.address_key, '|', 2), '') as same_number,
        {{ metres_between('leads', 'objects') }} as distance_m,
        -- A street without a number does not tell a chain's branches apart.
        objects.address_key not like '%||' or name_counts.bearers is null as is_precise,
        objects.is_chain or name_counts.bearers > {{ var('exact_block_limit') }} as is_chain,
        leads.phone_keys,
        leads.website as lead_site,
        objects.website as object_site,
        objects.city_key as object_city,
        leads.city_key = objects.city_key as same_city,
        leads.postcode_key = objects.postcode_key as same_postcode,
        leads.country = objects.country as same_country,
        leads.category_group = objects.category_group as same_category,
        {{ function('categories_conflict') }}(leads.category_group, objects.category_group) as other_trade,
        {{ in_different_places('leads', 'objects') }} or coalesce(leads.country <> objects.country, false) as elsewhere,
        {{ objections_to('leads', 'objects') }} as objections
    from pairs
    inner join leads on pairs.noco_record_id = leads.noco_record_id
    inner join objects on pairs.object_number = objects.object_number
    left join name_counts on objects.name_letters = name_counts.name_letters
    {{ computed_once() }}
),

-- A comparison with a blank is null, and so satisfies no rank.
ranked as materialized (
    select
        noco_record_id,
        object_number,
        osm_type,
        osm_id,
        same_name,
        distance_m,
        objections,
        elsewhere or objections && {{ objections_of_place() }} as is_other_branch,
        -- Where OSM has only one branch, a hotline or a page for its town still shows that there are more.
        case
            when is_chain then true
            when same_site and same_phone and (same_number or distance_m <= {{ var('nearby_m') }}) is not true
                then
                    {{ function('is_number_of_kind') }}('hotline', phone_keys[1])
                    or object_city = any({{ function('page_words') }}(object_site))
                    and {{ function('page_words') }}(lead_site) = '{}'
        end as is_chain,
        coalesce(same_name and same_address, false) as is_settled,
        coalesce(same_number or distance_m <= {{ var('nearby_m') }}, false) as is_placed,
        case
            when
                same_site and same_phone and same_country and not other_trade
                -- A chain's site and hotline also belong to its branch in another town.
                and (same_city or same_postcode) is not false
                and (same_name or {{ function('names_compatible') }}(lead_name, object_name))
                then 3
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
),

-- Another object bears the lead's very name, and fits its address, its pin or its name better.
outdone as (
    select distinct ranked.noco_record_id, ranked.object_number
    from ranked
    inner join leads on ranked.noco_record_id = leads.noco_record_id
    left join name_counts on leads.name_letters = name_counts.name_letters
    inner join objects as namesakes
        on case when coalesce(name_counts.bearers, 1) <= {{ var('exact_block_limit') }} then leads.name_letters end
        = namesakes.name_letters
    where
        ranked.match_rank = 3 and not ranked.is_settled and ranked.objections = '{}'
        and ranked.object_number <> namesakes.object_number
        and case
            when {{ in_different_places('leads', 'namesakes') }} then false
            when {{ objections_to('leads', 'namesakes') }} <> '{}' then false
            when leads.address_key = namesakes.address_key or ranked.same_name is not true then true
            -- Within 50 m, pins are too rough to prefer one.
            else {{ metres_between('leads', 'namesakes') }} < coalesce(ranked.distance_m, 'infinity') - 50
        end
),

weighed as (
    select
        ranked.*,
        outdone.noco_record_id is not null as is_outdone,
        -- A rival in another place, on either side, shows that site and phone serve several branches.
        ranked.is_chain
        or bool_or(ranked.is_other_branch) over (partition by ranked.noco_record_id)
        or bool_or(ranked.is_other_branch) over (partition by ranked.object_number) as has_branches
    from ranked
    left join outdone using (noco_record_id, object_number)
    where ranked.match_rank is not null or ranked.is_other_branch
),

opposed as (
    select
        noco_record_id,
        object_number,
        osm_type,
        osm_id,
        match_rank,
        matched_fields,
        case
            when objections <> '{}' then objections
            when is_outdone then '{better_namesake}'
            when match_rank = 3 and has_branches and not is_placed then '{unplaced_branch}'
            else '{}'
        end as objections
    from weighed
    where match_rank is not null
),

-- A lead takes only its best rank that nothing speaks against.
best as (
    select
        *,
        objections = '{}'
        and match_rank = min(match_rank) filter (where objections = '{}') over (partition by noco_record_id) as is_best
    from opposed
)

select
    noco_record_id,
    object_number,
    osm_type,
    osm_id,
    match_rank,
    matched_fields,
    objections,
    is_best and row_number() over (
        partition by noco_record_id
        order by is_best desc, 'address' = any(matched_fields) desc, cardinality(matched_fields) desc, object_number asc
    ) <= 5 as is_best,
    (count(*) filter (where is_best) over (partition by noco_record_id))::integer as objects_at_rank,
    (count(*) filter (where is_best) over (partition by object_number))::integer as leads_at_rank
from best
