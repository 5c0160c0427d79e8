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
            then array[{{ words('landed_twice', 'twin_of') }}]
        when out_of_scope.is_uncovered_business
            then array[{{ words('never_covered', cleanup_profile()) }}]
        when is_cleanup then array[{{ words('out_of_scope', cleanup_profile()) }}]
        else array[
            {{ words('off_the_map', "left(presence ->> 'last_seen_at', 10)", "presence ->> 'missing_snapshots'") }},
            {{ words('all_checks_passed') }}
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
            then array[{{ words('uncovered_not_asked_for') }}]
        when decision = 'safe_to_delete' then '{}'
        when decision = 'protected' then array[{{ words('protected_by', 'failed_checks') }}]
        else array[{{ words('not_known_safe') }} || coalesce(': ' || failed_checks, '')]
    end as holds
from assessed
left join {{ ref('out_of_scope_objects') }} as out_of_scope using (osm_type, osm_id)
where case when {{ cleanup_profile() }} is null then not is_live or twin_of is not null else is_cleanup end
