select
    'delete' as kind,
    noco_record_id,
    osm_type,
    osm_id,
    record as values_before,
    '{}'::jsonb as values_after,
    case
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
        when relationships #>> '{mapping,adoption_rule}' = 'restored' then array['an earlier deletion was undone']
        when safety ->> 'decision' = 'safe_to_delete' then '{}'
        else array[coalesce(safety ->> 'decision', 'unknown') || ' by ' || (
            select string_agg(failed ->> 'check', ', ' order by place)
            from jsonb_array_elements(safety -> 'checks') with ordinality as listed (failed, place)
            where failed ->> 'result' <> 'passed'
        )]
    end as holds
from {{ ref('lead_assessments') }}
where case when {{ cleanup_profile() }} is null then not is_live else is_cleanup end
