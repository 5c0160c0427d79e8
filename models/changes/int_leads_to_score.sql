{{ config(pre_hook=prefer_hash_joins()) }}

with changed_pairs as (
    select noco_record_id, object_number from {{ changes_of(ref('int_pairs_compared')) }} as changed
    union all
    select noco_record_id, {{ object_number() }} as object_number
    from {{ changes_of(ref('int_pairs_barred')) }} as changed
)

select noco_record_id from changed_pairs
union
-- A score weighs the other leads of its object.
select noco_record_id from {{ ref('int_pairs_compared') }}
where object_number in (select changed_pairs.object_number from changed_pairs)
