{{ kept(['noco_record_id'], rebuilt_by=['int_pairs_exact']) }}

with unopposed as (
    select
        *,
        min(match_rank) over (partition by noco_record_id) as best_rank
    from {{ ref('int_pairs_exact') }}
    where objections = '{}'
),

best as (
    select
        *,
        (count(*) over (partition by noco_record_id))::integer as objects_at_rank,
        (count(*) over (partition by object_number))::integer as leads_at_rank,
        row_number() over (
            partition by noco_record_id
            order by 'address' = any(matched_fields) desc, cardinality(matched_fields) desc, object_number asc
        ) as place
    from unopposed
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
