{# The shapes of `relationships`, which the models and `recorded_relationships` both build. #}
{% macro mapping_evidence(mapping, id) -%}
    jsonb_build_object(
        'id', {{ id }},
        'noco_record_id', {{ mapping }}.noco_record_id,
        'osm_type', {{ mapping }}.osm_type,
        'osm_id', {{ mapping }}.osm_id,
        'adoption_outcome', {{ mapping }}.adoption_outcome,
        'adoption_rule', {{ mapping }}.adoption_rule
    )
{%- endmacro %}


{% macro presence_evidence(presence) -%}
    jsonb_build_object(
        'region_id', {{ presence }}.region_id,
        'state', {{ presence }}.source_presence_state,
        'first_seen_at', {{ presence }}.first_seen_at,
        'last_seen_at', {{ presence }}.last_seen_at,
        'first_missing_at', {{ presence }}.first_missing_at,
        'missing_snapshots', {{ presence }}.consecutive_missing_snapshots,
        'holds', coalesce({{ presence }}.extract_metadata_json -> 'holds', '[]'),
        'is_seen_again', false
    )
{%- endmacro %}


{# What a build knows of a lead and the ledger may not know yet. It is laid over `lead_evidence`. #}
{% macro planned_evidence(mappings, baselines, presence, questions) -%}
    jsonb_build_object(
        'mapping', {{ mapping_evidence(mappings, mappings ~ '.mapping_id') }},
        'baseline', jsonb_build_object(
            'id', {{ baselines }}.baseline_id, 'values', {{ baselines }}.field_values, 'evidence', {{ baselines }}.evidence
        ),
        'presence', {{ presence_evidence(presence) }},
        'open_questions', coalesce({{ questions }}.open_kinds, '{}')
    )
{%- endmacro %}


{% macro holding_questions() -%}
    select noco_record_id, array_agg(distinct kind) filter (where decision is null) as open_kinds
    from {{ ref('answered_doubts') }}
    where holds_lead
    group by noco_record_id
{%- endmacro %}


{% macro downstream_was_read(relationships) -%}
    coalesce(
        {{ relationships }} #> '{downstream,is_configured}' = 'true'
        and {{ relationships }} #> '{downstream,unreadable}' = '[]'
        and jsonb_typeof({{ relationships }} #> '{downstream,hits}') = 'array',
        false
    )
{%- endmacro %}


{% macro is_campaign_mark(mark) -%}
    coalesce(lower(btrim({{ mark }}) collate "C") not in ('', 'false', 'f', '0', 'no', 'n'), false)
{%- endmacro %}


{# What NocoDB puts into row meta for each column that an update sends. #}
{% macro is_stamp(entry) -%}
    coalesce(case when jsonb_typeof({{ entry }}) = 'object' then
        {{ entry }} - array['modifiedBy', 'modifiedTime'] = '{}' and jsonb_typeof({{ entry }} -> 'modifiedBy') = 'string'
    end, false)
{%- endmacro %}


{% macro safety_checks() -%}
    {{ return([
        'source_identity', 'source_staleness', 'row_state', 'source_values', 'website_workflow', 'enrichment',
        'block_flags', 'generated_assets', 'manual_edits', 'downstream_rows', 'campaigns', 'workflow_locks',
    ]) }}
{%- endmacro %}


{% macro is_source_owned(class) -%}
    coalesce({{ class }} in ('unchanged_source_owned', 'proven_source_refresh'), false)
{%- endmacro %}


{# Why a mapped lead's business counts as gone, from its rows of `source_presence` and `object_fates`. #}
{% macro gone_reason(presence, fates) -%}
    case
        when {{ presence }}.source_presence_state = 'stale_confirmed' then 'its object is confirmed gone'
        when {{ fates }}.is_stripped_for_long then 'its object has lost its business tags'
    end
{%- endmacro %}


{# Each of the region's leads with its `record` and `relationships`, for the analysts' views. #}
{% macro leads_with_evidence() -%}
    select noco_record_id, gathered.record, gathered.relationships
    from {{ ref('region_leads') }} as leads
    left join {{ ref('lead_mappings') }} as mappings using (noco_record_id)
    left join {{ ref('lead_baselines') }} as baselines using (noco_record_id)
    left join {{ ref('lead_assessments') }} as assessed using (noco_record_id)
    left join ({{ holding_questions() }}) as questions using (noco_record_id)
    left join {{ ref('source_presence') }} as presence
        on mappings.osm_type = presence.osm_type and mappings.osm_id = presence.osm_id
    -- Lateral, so that a query which filters by lead works out only that lead.
    cross join lateral (
        select
            table_rows.record,
            coalesce(
                assessed.relationships,
                {{ function('lead_evidence') }}(table_rows.record, mappings.osm_type, mappings.osm_id, null)
                || {{ planned_evidence('mappings', 'baselines', 'presence', 'questions') }}
            ) as relationships
        from {{ ref('stg_leads') }} as table_rows
        where table_rows.noco_record_id = leads.noco_record_id
        {{ computed_once() }}
    ) as gathered
    where not leads.belongs_elsewhere
{%- endmacro %}
