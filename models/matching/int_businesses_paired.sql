{{ config(pre_hook=prefer_hash_joins()) }}

with known as not materialized (
    select * from {{ ref('int_businesses_known') }}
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
    from {{ ref('int_objects_keyed') }} as objects
    left join known as wanted
        on wanted.standing = 'wanted' and objects.osm_type = wanted.osm_type and objects.osm_id = wanted.osm_id
    where objects.is_live_business
),

-- Only businesses that share a block are compared: a site, a phone, a name with an address, or the start of a
-- word of any name in a grid cell. An outline is in all cells that it may reach, and a known business also looks
-- into those within 100 m.
{% for side, metres, columns in [
    ('targets', 0, 'side.is_wanted'), ('known', 100, 'side.known_id, side.standing, side.is_chain')
] %}
    words_of_{{ side }} as (
        select
            side.osm_type, side.osm_id, side.lat, side.lon, side.outline_m, {{ columns }},
            greatest(side.outline_m, {{ metres }}) / 111000::float8 as reach,
            left(string_to_table(array_to_string(side.name_keys || side.old_name_keys, ' '), ' '), 3) as word
        from {{ side }} as side
    ),

    rows_of_{{ side }} as (
        select
            *,
            reach / greatest(cos(radians(lat)), 0.05) as reach_lon,
            generate_series(floor((lat - reach) / 0.003)::integer, floor((lat + reach) / 0.003)::integer) as grid_row
        from words_of_{{ side }}
    ),

    blocks_of_{{ side }} as (
        select
            side.osm_type, side.osm_id, side.lat, side.lon, side.outline_m, {{ columns }}, false as is_cell,
            {{ token_hash(
                "unnest(side.site_keys || side.phone_keys || ('at ' || left(side.name_key, 4) || side.address_key))"
            ) }} as block
        from {{ side }} as side
        union all
        select
            side.osm_type, side.osm_id, side.lat, side.lon, side.outline_m, {{ columns }}, true as is_cell,
            {{ token_hash('side.word', 'side.grid_row::bigint * 1000000 + (90000 + generate_series(
                floor((side.lon - side.reach_lon) / 0.004)::integer, floor((side.lon + side.reach_lon) / 0.004)::integer
            )) % 90000') }} as block
        from rows_of_{{ side }} as side
    ),
{% endfor %}

-- A crowded block says nothing, and leaving it out keeps the work linear.
target_blocks as materialized (
    select * from (
        select *, count(*) over (partition by block) as crowd
        from (
            select distinct on (block, osm_id, osm_type) * from blocks_of_targets
            where block is not null
            order by block, osm_id, osm_type
        ) as members
    ) as blocks
    where crowd <= 50
),

neighbours as (
    select distinct known_blocks.known_id, target_blocks.osm_type, target_blocks.osm_id
    from blocks_of_known as known_blocks
    inner join target_blocks using (block)
    where
        (target_blocks.is_wanted or known_blocks.standing = 'ended')
        and (known_blocks.osm_type, known_blocks.osm_id) is distinct from (target_blocks.osm_type, target_blocks.osm_id)
        and case
            when known_blocks.is_cell or (known_blocks.is_chain and known_blocks.lat is not null)
                then {{ function('distance_m') }}(
                    known_blocks.lat, known_blocks.lon, target_blocks.lat, target_blocks.lon
                ) <= greatest(100, known_blocks.outline_m, target_blocks.outline_m)
            else true
        end
),

compared as (
    select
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
        -- Another trade under another name: the shop of a museum, or a bend that is named after a hotel.
        known.standing = 'ended'
        and (known.category_group is distinct from targets.category_group)
        and not known.name_keys && targets.name_keys as is_offshoot,
        {{ function('distance_m') }}(known.lat, known.lon, targets.lat, targets.lon) as distance_m,
        {{ function('same_business') }}(
            {{ business_object('known') }},
            {{ business_object('targets') }},
            known.is_chain or targets.is_chain,
            known.standing in ('ended', 'tombstone')
        ) as reason
    from neighbours
    inner join known using (known_id)
    inner join targets on neighbours.osm_type = targets.osm_type and neighbours.osm_id = targets.osm_id
    {{ computed_once() }}
),

alike as (
    select *, bool_and(is_offshoot) over (partition by standing, known_osm_type, known_osm_id) as has_no_better
    from compared
    where reason is not null
)

select distinct on (standing, noco_record_id, tombstone_id, known_osm_type, known_osm_id, osm_type, osm_id)
    standing,
    noco_record_id,
    tombstone_id,
    known_osm_type,
    known_osm_id,
    osm_type,
    osm_id,
    reason,
    round(distance_m) as distance_m,
    round(likeness::numeric * case when is_offshoot then 0.5 else 1 end, 2) as score
from alike
-- A wanted object always stays, since its pair is what holds its create.
where is_wanted or not is_offshoot or has_no_better
order by
    standing asc, noco_record_id asc, tombstone_id asc, known_osm_type asc, known_osm_id asc, osm_type asc, osm_id asc,
    score desc, reason collate "C" asc
