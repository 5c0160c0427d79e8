with questions as (
    select kind, noco_record_id, osm_type, osm_id from {{ ref('int_questions_on_adoption') }}
    union all
    select kind, noco_record_id, osm_type, osm_id from {{ ref('int_questions_on_identity') }}
)

select distinct noco_record_id from questions
where
    kind in {{ kinds_that_return_answered() }}
    or (osm_type, osm_id) in (
        select changed.osm_type, changed.osm_id from {{ changes_of(ref('int_objects_normalized')) }} as changed
    )
