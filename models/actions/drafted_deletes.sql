{%- set includes_uncovered = 'true' if var('include_uncovered', false) | string | lower == 'true' else 'false' -%}
select
    'delete' as kind,
    noco_record_id,
    osm_type,
    osm_id,
    record as values_before,
    '{}'::jsonb as values_after,
    case
        when out_of_scope.is_uncovered_business
            then array['a live business that the profile ' || {{ cleanup_profile() }} || ' never covered, untouched']
        when is_cleanup then array['out of scope for the profile ' || {{ cleanup_profile() }} || ', and untouched']
        else array[
            'gone from OSM: last seen ' || left(relationships #>> '{presence,last_seen_at}', 10)
            || ', absent from ' || (relationships #>> '{presence,missing_snapshots}') || ' monthly snapshots',
            'untouched: all twelve checks passed'
        ]
    end as reasons,
    jsonb_build_object(
        'name', record ->> 'name',
        'payload', payload,
        'snapshot_id', payload_snapshot_id,
        'record', record,
        'safety', safety,
        'presence', relationships -> 'presence',
        'tombstone', {{ function('lead_tombstone') }}(record, relationships, payload),
        'waive_staleness', is_cleanup
    ) as evidence_json,
    md5(concat('delete', is_cleanup, noco_record_id, osm_type, osm_id, relationships #> '{baseline,values}'))
        as fingerprint,
    case
        when out_of_scope.is_uncovered_business and not {{ includes_uncovered }}
            then array['a live business that the profile never covered; --include-uncovered plans it']
        when decision = 'safe_to_delete' then '{}'
        else array[concat_ws(' by ', coalesce(decision, 'unknown'), failed_checks)]
    end as holds
from {{ ref('lead_assessments') }}
left join {{ ref('out_of_scope_objects') }} as out_of_scope using (osm_type, osm_id)
where case when {{ cleanup_profile() }} is null then not is_live else is_cleanup end
