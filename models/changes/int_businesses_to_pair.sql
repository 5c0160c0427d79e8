{{ config(pre_hook=prefer_hash_joins()) }}

with changed_targets as (
    select osm_type, osm_id from {{ changes_of(ref('int_objects_normalized')) }} as changed
    union
    select osm_type, osm_id from {{ changes_of(ref('int_objects_chained')) }} as changed
    union
    select osm_type, osm_id from {{ changes_of(ref('int_businesses_known')) }} as changed
    where standing = 'wanted'
),

changed_blocks as (
    select block from {{ changes_of(ref('int_target_blocks')) }} as changed
    union
    select block from {{ ref('int_target_blocks') }} inner join changed_targets using (osm_type, osm_id)
)

select distinct known_id from {{ ref('int_known_blocks') }}
inner join changed_blocks using (block)
