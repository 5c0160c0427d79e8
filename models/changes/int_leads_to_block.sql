{{ config(pre_hook=prefer_hash_joins()) }}

with changed_objects as not materialized (
    select * from {{ changes_of(ref('int_objects_profiled')) }} as changed
),

-- Where no object changed, no lead is read.
leads as not materialized (
    select * from {{ ref('int_leads_profiled') }}
    where exists (select from {{ changes_of(ref('int_objects_to_match')) }} as changed)
),

changed_blocks as materialized (
    select token, is_local from {{ changes_of(ref('int_object_blocks')) }} as changed
    union
    select token, is_local
    from (select token, is_local, unnest(members) as member from {{ ref('int_object_blocks') }}) as blocks
    where member in (select object_number from changed_objects)
),

lookups as (
    select token, false as is_common from changed_blocks
    where not is_local
    union all
    select token, true as is_common from {{ ref('int_object_blocks') }}
    where members is null
),

looked_up as (
    select noco_record_id, int8xor(token, unnest(case when is_common then places else '{0}' end)) as token
    from ({{ lead_tokens('leads', ref('int_leads_placed')) }}) as tokens
    inner join lookups using (token)
),

-- A town is known as long as one of its objects stays as it is.
towns_in_doubt as (
    select city_key from {{ changes_of(ref('int_objects_to_match')) }} as changed
    except
    select city_key from {{ ref('int_objects_to_match') }} as objects
    where not exists (
        select from {{ changes_of(ref('int_objects_to_match')) }} as changed
        where changed.osm_type = objects.osm_type and changed.osm_id = objects.osm_id
    )
)

select noco_record_id from {{ changes_of(ref('int_leads_profiled')) }} as changed
union
select noco_record_id from {{ changes_of(ref('int_leads_placed')) }} as changed
union
select noco_record_id from {{ changes_of(ref('int_pairs_exact')) }} as changed
union
select noco_record_id from looked_up
where token in (select changed_blocks.token from changed_blocks)
union
select noco_record_id from (select noco_record_id, unnest({{ nearest_spot_cells() }}) as cell from leads) as spots
where cell in (select {{ spot_cell() }} from changed_objects)
union
select noco_record_id from leads
where city_key in (select towns_in_doubt.city_key from towns_in_doubt)
union
select noco_record_id from {{ ref('int_leads_profiled') }}
where exists (select from {{ changes_of(ref('int_region_countries')) }} as changed)
