{%- set includes_uncovered = 'true' if var('include_uncovered', false) | string | lower == 'true' else 'false' -%}
with assessed as (
    select assessed.*, waives_staleness and twin_of is null as is_cleanup, baselines.field_values
    from {{ ref('lead_assessments') }} as assessed
    left join {{ ref('lead_baselines') }} as baselines using (noco_record_id)
)

select
    'delete' as kind,
    noco_record_id,
    osm_type,
    osm_id,
    record as values_before,
    '{}'::jsonb as values_after,
    case
        when twin_of is not null
            then array['a request of ours landed twice, and this row is an untouched copy of lead ' || twin_of]
        when out_of_scope.is_uncovered_business
            then array['a live business that the profile ' || {{ cleanup_profile() }} || ' never covered, untouched']
        when is_cleanup then array['out of scope for the profile ' || {{ cleanup_profile() }} || ', and untouched']
        else array[
            'gone from OSM: last seen ' || left(presence ->> 'last_seen_at', 10)
            || ', absent from ' || (presence ->> 'missing_snapshots') || ' monthly snapshots',
            'untouched: all twelve checks passed'
        ]
    end as reasons,
    jsonb_build_object(
        'name', record ->> 'name',
        'payload', payload,
        'snapshot_id', payload_snapshot_id,
        'record', record,
        'safety', safety,
        'presence', presence,
        'waive_staleness', waives_staleness
    ) || case
        -- The business lives on in the other lead, so it gets no tombstone.
        when twin_of is not null then jsonb_build_object('twin_of', twin_of)
        else jsonb_build_object('tombstone', {{ function('lead_tombstone') }}(
            record, {{ function('lead_identities') }}(noco_record_id, osm_type, osm_id), payload
        ))
    end as evidence_json,
    md5(concat('delete', is_cleanup, noco_record_id, osm_type, osm_id, field_values)) as fingerprint,
    case
        when out_of_scope.is_uncovered_business and not {{ includes_uncovered }}
            then array['a live business that the profile never covered; --include-uncovered plans it']
        when decision = 'safe_to_delete' then '{}'
        else array[concat_ws(' by ', coalesce(decision, 'unknown'), failed_checks)]
    end as holds
from assessed
left join {{ ref('out_of_scope_objects') }} as out_of_scope using (osm_type, osm_id)
where case when {{ cleanup_profile() }} is null then not is_live or twin_of is not null else is_cleanup end
