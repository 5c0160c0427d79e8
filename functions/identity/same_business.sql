with names as materialized (
    select
        coalesce(nullif({{ keys_in('a', 'name_keys') }}, '{}'), array[a ->> 'name_key']) as ours,
        coalesce(nullif({{ keys_in('b', 'name_keys') }}, '{}'), array[b ->> 'name_key']) as theirs
),

compared as materialized (
    select
        ours && theirs as has_equal_name,
        {{ function('share_a_name') }}(ours, theirs) as has_same_name,
        {{ function('name_similarity') }}(a ->> 'name_key', b ->> 'name_key') >= 0.5 as has_similar_name,
        {{ function('share_a_name') }}(ours, {{ keys_in('b', 'old_name_keys') }})
        or {{ function('share_a_name') }}(theirs, {{ keys_in('a', 'old_name_keys') }}) as has_former_name,
        (a ->> 'name_key') like '% ' || (b ->> 'name_key') or (b ->> 'name_key') like '% ' || (a ->> 'name_key')
            as is_shortened,
        greatest((a ->> 'outline_m')::integer, (b ->> 'outline_m')::integer) as outline_m,
        {{ function('distance_m') }}(
            (a ->> 'lat')::float8, (a ->> 'lon')::float8, (b ->> 'lat')::float8, (b ->> 'lon')::float8
        ) as distance,
        {{ shares_key('a', 'b', 'site_keys') }} as shares_site,
        {{ shares_key('a', 'b', 'phone_keys') }} as shares_phone,
        a #> '{phone_keys,0}' is not null and b #> '{phone_keys,0}' is not null as both_have_phones,
        coalesce(a ->> 'address_key' = b ->> 'address_key', false) as shares_address,
        coalesce(a ->> 'address_key' <> b ->> 'address_key', false) as addresses_differ,
        a ->> 'city_key' = b ->> 'city_key' or a ->> 'postcode_key' = b ->> 'postcode_key' as shares_town,
        {{ function('categories_conflict') }}(a ->> 'category_group', b ->> 'category_group') as categories_conflict
    from names
)

select
    case
        when (has_same_name or has_similar_name or has_former_name) is not true then null
        -- A hotel and its restaurant share name, place and phone, and are two leads while both are there.
        when categories_conflict and not one_has_ended then null
        -- A museum's shop is named after it, and does not succeed it.
        when categories_conflict and not (has_equal_name or shares_site or shares_phone) then null
        -- A business that moved down the street leaves its name as the `old_name` of its old premises.
        when not (has_same_name or has_similar_name)
            then case
                when distance <= 100 and (one_has_ended or shares_site or shares_phone or distance <= 25)
                    then 'former_name_nearby'
            end
        when is_chain and addresses_differ and (one_has_ended and distance <= 100) is not true then null
        when distance <= 100 and shares_site then 'name_and_site_nearby'
        when distance <= 100 and shares_phone then 'name_and_phone_nearby'
        when distance <= 100 and has_same_name then 'same_name_nearby'
        when distance <= 25 and one_has_ended and is_shortened and a ->> 'category_group' = b ->> 'category_group'
            then 'shorter_name_on_spot'
        -- An outline's position is its centre, which may lie far from the entrance. Only a relation is taken to be so
        -- large that it succeeds a node from afar.
        when distance <= outline_m and has_same_name and not addresses_differ and (shares_phone or not both_have_phones)
            and (not is_chain or has_equal_name and outline_m >= {{ var('grounds_reach_m') }})
            and (not one_has_ended or 'relation' in (a ->> 'osm_type', b ->> 'osm_type'))
            then 'same_name_in_outline'
        when has_same_name and shares_address and (shares_town or shares_site or shares_phone)
            and (distance is null or not is_chain)
            then 'same_name_and_address'
        -- Further away, a chain's site and phone point to its other branches.
        when is_chain then null
        -- A business that moves takes its phone or its site along.
        when shares_phone and (one_has_ended or not addresses_differ) then 'name_and_phone'
        when shares_site and (one_has_ended or not addresses_differ and not both_have_phones)
            then 'name_and_site'
    end
from compared
