{{ config(pre_hook=prefer_hash_joins()) }}

with known as not materialized (
    select * from {{ ref('known_businesses') }}
),

targets as not materialized (
    select
        objects.osm_type,
        objects.osm_id,
        objects.is_chain,
        objects.country,
        {{ key_columns('objects') }},
        objects.name_keys || objects.loose_name_keys as name_keys,
        objects.old_name_keys,
        objects.outline_m,
        objects.lat,
        objects.lon,
        wanted.osm_id is not null as is_wanted
    from {{ ref('region_objects') }} as objects
    left join {{ ref('known_businesses') }} as wanted
        on wanted.standing = 'wanted' and objects.osm_type = wanted.osm_type and objects.osm_id = wanted.osm_id
    where objects.is_live_business
),

{% for side, key, least_reach_m in [('known', 'known_id, standing, is_chain', 100), ('targets', 'is_wanted', 0)] %}
    {{ side }}_blocks as {{ 'not' if side == 'known' }} materialized (
        select
            {{ key }}, osm_type, osm_id, lat, lon, outline_m,
            unnest({{ function('business_blocks') }}(
                site_keys || phone_keys || ('at ' || left(name_key, 4) || address_key), name_keys || old_name_keys,
                lat, lon, greatest(outline_m, {{ least_reach_m }})
            )) as block
        from {{ side }}
    ),
{% endfor %}

-- A crowded block says nothing, and leaving it out keeps the work linear.
crowded as materialized (
    select block from targets_blocks
    group by block
    having count(*) > {{ var('twin_block_limit') }}
),

-- A business that has left its object is looked for by the longest word of its name, in nearby bands of latitude.
sought as (
    select
        known_id, standing, osm_type, osm_id, lat, lon, category_group, name_keys,
        floor(lat * 111000 / {{ var('namesake_search_m') }}) + generate_series(-1, 1) as band,
        (
            select word from string_to_table({{ function('name_core') }}(name_key), ' ') as word
            order by length(word) desc, word collate "C" asc limit 1
        ) as word
    from known
    where standing in ('ended', 'leadless', 'rejected') and not is_chain
),

namesakes as (
    select distinct
        own.known_id,
        other.osm_type,
        other.osm_id,
        other.lat,
        other.lon,
        own.name_keys && other.name_keys as is_exact,
        {{ metres_between('own', 'other') }} <= {{ var('lone_name_reach_m') }}
        and (other.is_wanted or own.standing = 'ended') and not other.is_chain
        and not {{ function('categories_conflict') }}(own.category_group, other.category_group) as may_succeed
    from sought as own
    inner join (
        select
            *,
            floor(lat * 111000 / {{ var('namesake_search_m') }}) as band,
            string_to_table(array_to_string(name_keys, ' '), ' ') as word
        from targets
    ) as other using (word, band)
    where
        case
            when (own.osm_type, own.osm_id) = (other.osm_type, other.osm_id) then false
            when {{ metres_between('own', 'other') }} <= {{ var('namesake_search_m') }}
                then {{ function('share_a_name') }}(own.name_keys, other.name_keys)
        end
),

-- Objects on one spot are one bearer: a node and its building. A reworded name does not count against the very name.
lone_namesakes as (
    select
        known_id,
        osm_type,
        osm_id,
        may_succeed and {{ function('distance_m') }}(
            min(lat) over bearers, min(lon) over bearers, max(lat) over bearers, max(lon) over bearers
        ) <= 100 as is_lone
    from namesakes
    window bearers as (partition by known_id order by is_exact desc)
),

-- Only businesses that share a block are compared. As two joins, each with one small side.
neighbours as (
    {% for condition in ['other.is_wanted', "own.standing = 'ended'"] %}
        select own.known_id, other.osm_type, other.osm_id, false as is_lone_namesake
        from known_blocks as own
        inner join targets_blocks as other using (block)
        where
            {{ condition }}
            and other.block not in (select crowded.block from crowded)
            and (own.osm_type, own.osm_id) is distinct from (other.osm_type, other.osm_id)
            and case
                -- A grid cell, or a chain's contact, counts only close by.
                when own.block & 1 = 1 or (own.is_chain and own.lat is not null)
                    then {{ metres_between('own', 'other') }} <= greatest(100, own.outline_m, other.outline_m)
                else true
            end
        union
    {% endfor %}
    select known_id, osm_type, osm_id, true as is_lone_namesake from lone_namesakes
    where is_lone
),

compared as (
    select
        known.known_id,
        known.standing,
        known.noco_record_id,
        known.tombstone_id,
        known.osm_type as known_osm_type,
        known.osm_id as known_osm_id,
        targets.osm_type,
        targets.osm_id,
        case
            when known.name_keys && targets.name_keys then 1
            else {{ function('name_similarity') }}(known.name_key, targets.name_key)
        end as likeness,
        targets.is_wanted,
        known.is_chain or targets.is_chain as is_chain,
        known.site_keys && targets.site_keys or known.phone_keys && targets.phone_keys as shares_contact,
        known.address_key <> targets.address_key as has_other_address,
        known.phone_keys <> '{}' and targets.phone_keys <> '{}' and not known.phone_keys && targets.phone_keys
            as has_other_phone,
        known.name_key as known_name,
        targets.name_key as target_name,
        -- Another trade under another name: the shop of a museum, or a bend that is named after a hotel.
        known.standing = 'ended'
        and (known.category_group is distinct from targets.category_group)
        and not known.name_keys && targets.name_keys as is_offshoot,
        {{ function('distance_m') }}(known.lat, known.lon, targets.lat, targets.lon) as distance_m,
        coalesce(
            {{ function('same_business') }}(
                {{ business_object('known') }},
                {{ business_object('targets') }},
                known.is_chain or targets.is_chain,
                known.standing in ('ended', 'leadless', 'tombstone')
            ),
            case when neighbours.is_lone_namesake then 'lone_namesake' end
        ) as reason
    from neighbours
    inner join known using (known_id)
    inner join targets on neighbours.osm_type = targets.osm_type and neighbours.osm_id = targets.osm_id
    {{ computed_once() }}
),

alike as (
    select
        *,
        bool_and(is_offshoot) over (partition by known_id) as has_no_better,
        case
            -- A former name alone is as often a new tenant's note of who was there before.
            when standing = 'ended' then not is_offshoot and (reason <> 'former_name_nearby' or shares_contact)
            -- Two that are both on the map may be neighbours, and to call them one costs a lead.
            when has_other_phone or (has_other_address and (is_chain or shares_contact is not true)) then false
            when {{ function('name_objection') }}(known_name, target_name) is not null then false
            when is_chain then likeness = 1 and distance_m <= {{ var('same_spot_m') }}
            else likeness >= 0.75 and distance_m <= 100
        end is true as is_likely
    from compared
    where reason is not null
)

select distinct on (known_id, osm_type, osm_id)
    known_id,
    standing,
    noco_record_id,
    tombstone_id,
    known_osm_type,
    known_osm_id,
    osm_type,
    osm_id,
    reason,
    round(distance_m) as distance_m,
    round(likeness::numeric * case when is_offshoot then 0.5 else 1 end, 2) as score,
    is_likely
from alike
-- A wanted object always stays, since its pair is what holds its create.
where is_wanted or not is_offshoot or has_no_better
order by known_id asc, osm_type asc, osm_id asc, score desc, is_likely asc, reason collate "C" asc
