with sorted as (
    select
        assessed.*,
        sorting.*,
        {{ function('json_object_of') }}(assessed.record ->> 'raw_tags_json') as row_tags,
        {{ function('json_object_of') }}(coalesce(nullif(assessed.record ->> 'source_bbox_json', ''), '{}')) as row_box
    from {{ ref('lead_assessments') }} as assessed
    cross join lateral (
        select
            jsonb_object_agg(key, value) filter (where is_owned) as changes,
            jsonb_object_agg(key, assessed.record -> key) filter (where is_owned) as replaced,
            array_agg(
                coalesce(
                    case when key = 'business_status' then 'closed, as ' || assessed.gone_reason end,
                    key || ' changed in OSM'
                ) order by key collate "C"
            ) filter (where is_owned) as reasons,
            array_agg(distinct assessed.provenance -> key ->> 'evidence' collate "C")
                filter (where not is_owned) as claims,
            jsonb_object_agg(key, assessed.provenance -> key) filter (where not is_owned) as kept
        from jsonb_each(assessed.offered)
        cross join lateral (select {{ is_source_owned("assessed.provenance -> key ->> 'class'") }} as is_owned) as owned
    ) as sorting
    where assessed.offered <> '{}' and {{ cleanup_profile() }} is null
)

select
    'refresh' as kind,
    sorted.noco_record_id,
    sorted.osm_type,
    sorted.osm_id,
    coalesce(sorted.replaced || riders.values_before, sorted.replaced, '{}') as values_before,
    coalesce(sorted.changes || riders.values_after, sorted.changes, '{}') as values_after,
    coalesce(sorted.reasons, '{}') as reasons,
    jsonb_build_object(
        'name', sorted.record ->> 'name',
        'payload', sorted.payload,
        'snapshot_id', sorted.payload_snapshot_id,
        'record', sorted.record,
        'changed_fields', array(select jsonb_object_keys(sorted.changes)),
        'kept', coalesce(sorted.kept, '{}')
    ) as evidence_json,
    md5(concat('refresh', sorted.noco_record_id, sorted.osm_type, sorted.osm_id, sorted.replaced, sorted.changes))
        as fingerprint,
    case
        when sorted.is_questioned then array['a candidate concerns the lead']
        when sorted.changes is null then sorted.claims
        else '{}'
    end as holds
from sorted
cross join lateral (
    select
        jsonb_object_agg(key, sorted.record -> key) as values_before,
        jsonb_object_agg(key, value) as values_after
    from jsonb_each({{ sync_stamps() }} || jsonb_build_object(
        'raw_tags_json', nullif(sorted.row_tags || (sorted.payload -> 'tags'), sorted.row_tags)::text,
        'source_bbox_json', nullif(sorted.row_box || {{ region_box() }}, sorted.row_box)::text
    ))
    where
        value <> 'null' and value <> sorted.record -> key
        -- NocoDB refuses longer text.
        and length(value #>> '{}') <= 100000
        and {{ is_source_owned("sorted.provenance -> key ->> 'class'") }}
) as riders
