{#
    A model's SQL, for a function that asks it about one lead. Where the model reads one of `stand_ins`, it then reads
    the function's CTE of that name. dbt cannot see through this, so such a function names the seeds that it needs.
#}
{% macro model_sql(name, stand_ins) -%}
    {%- if execute -%}
        {%- set read = "(?:ref\\(|source\\('\\w+', )('(?:" ~ stand_ins | join('|') ~ ")')\\)" -%}
        {{ render(modules.re.sub(read, '\\1', graph.nodes['model.' ~ project_name ~ '.' ~ name].raw_code)) }}
    {%- else -%}
        select 1 from {{ stand_ins | join(' cross join ') }}
    {%- endif -%}
{%- endmacro %}


{# A record as its row of `stg_leads`. #}
{% macro staged_lead(record) -%}
    select
        typed.*,
        typed.id as noco_record_id,
        coalesce(typed.__nc_deleted, false) as is_trashed,
        {{ filled_columns('typed', 'workflow') }} as workflow_columns,
        {{ filled_columns('typed', 'other_source') }} as other_source_columns,
        {{ record }} as record
    from jsonb_populate_record(null::{{ source('raw', 'lead').include(database=false) }}, {{ record }}) as typed
{%- endmacro %}


{# The columns of `lead_evidence` that a row of `stg_leads` gives. #}
{% macro row_evidence(lead) -%}
    {{ lead }}.source,
    {{ lead }}.is_trashed,
    {{ lead }}.created_at,
    {{ lead }}.created_by,
    {{ lead }}.nc_row_meta is not null and {{ function('has_foreign_row_meta') }}({{ lead }}.nc_row_meta)
        as has_foreign_row_meta,
    {{ lead }}.workflow_columns,
    {{ lead }}.other_source_columns,
    array(select key from jsonb_each({{ lead }}.extra_json) where {{ has_value('value') }}) as added_columns,
    array_remove(array[null::text
        {%- for name in refreshed_fields() -%}
            , case when coalesce({{ lead }}.{{ name }}::text, '') = '' then '{{ name }}' end
        {%- endfor -%}
    ], null) as blank_fields
{%- endmacro %}


{# The values of a row of `stg_leads` that its baseline does not hold. Null if there are none. #}
{% macro departed_values(lead, baseline) -%}
    case when {{ baseline }} is not null then nullif(jsonb_strip_nulls(jsonb_build_object(
        {%- for name in columns_owned_by(['source_value', 'source_id', 'source_tags']) %}
            '{{ name }}', case
                when coalesce({{ lead }}.{{ name }}, '') is distinct from {{ baseline }} ->> '{{ name }}'
                    then coalesce({{ lead }}.{{ name }}, '')
            end,
        {%- endfor %}
        'source_bbox_json', case
            when {{ lead }}.source_bbox_json <> '' and not {{ function('is_readable_json') }}({{ lead }}.source_bbox_json)
                then {{ lead }}.source_bbox_json
        end
    )), '{}') end
{%- endmacro %}


{# A mapping's current baseline, or its first. #}
{% macro baseline_of(mapping_id, is_first) -%}
    select
        stored.id as baseline_id,
        stored.source_owned_field_values as field_values,
        stored.provenance_evidence_json as evidence
    from {{ source('ledger', 'noco_source_baseline') }} as stored
    inner join {{ source('ledger', 'noco_lead_mapping') }} as owners
        on stored.noco_record_id = owners.noco_record_id and stored.mapping_id = owners.id
    where owners.id = {{ mapping_id }} and ({{ is_first }} or stored.superseded_at is null)
    order by stored.id
    limit 1
{%- endmacro %}


{# `person`, or the list under [users] that names a user. #}
{% macro user_role(user_id, email) -%}
    raw.user_role({{ user_id }}, {{ email }})
{%- endmacro %}


{# NocoDB writes an audit entry just after the update that it is about. #}
{% macro is_entry_of(entry_time, write_time) -%}
    {{ entry_time }} - {{ write_time }} between interval '-5 s' and interval '1 minute'
{%- endmacro %}


{# Joins what was seen at some time to the row of `lead_sightings` that held then. #}
{% macro is_seen_in(seen, sightings) -%}
    {{ seen }}.noco_record_id = {{ sightings }}.noco_record_id
    and {{ seen }}.seen_at >= {{ sightings }}.seen_at and {{ seen }}.seen_at < {{ sightings }}.seen_until
{%- endmacro %}


{# `read`, or what keeps the downstream tables from being looked up. #}
{% macro downstream_state(tables) -%}
    (
        select case
            when settings.downstream_tables is null then 'not_configured'
            -- The tables that store links to leads are there without being in the settings.
            when settings.downstream_tables || array(select name from {{ tables }} as known)
                <@ array(select name from {{ tables }} as known where is_readable) then 'read'
            else 'unreadable'
        end
        from {{ source('raw', 'setting') }} as settings
    )
{%- endmacro %}


{# A downstream row by the values that it has, such as "source_id 245, domain bluedoor.example". #}
{% macro downstream_row_name(row) -%}
    concat_ws(', '
        {%- for name in ['source_id', 'domain', 'email', 'website'] -%}
            , '{{ name }} ' || nullif(left({{ row }}.{{ name }}, 100), '')
        {%- endfor -%}
    )
{%- endmacro %}


{# The verdict on one lead, from its twelve rows of `lead_checks`. #}
{% macro safety_verdict(checks, waives_staleness) -%}
    select
        jsonb_build_object(
            'decision', case
                when bool_and(result = 'passed') then 'safe_to_delete'
                when bool_and(result in ('passed', 'protected')) then 'protected'
                else 'unknown'
            end,
            'reasons', case
                when bool_and(result = 'passed') then jsonb_build_array({{ function('in_words') }}(
                    case when {{ waives_staleness }} then 'untouched' else 'gone_and_untouched' end, null
                ))
                else jsonb_path_query_array(jsonb_agg(
                    array(select safety_check || ': ' || reason from unnest(reasons) as reason) order by check_number
                ), '$[*][*]')
            end,
            'checks', jsonb_agg(
                jsonb_build_object('check', safety_check, 'result', result, 'reasons', reasons, 'codes', codes)
                order by check_number
            )
        )
    from {{ checks }}
{%- endmacro %}


{# One lead's rows of `lead_fields` as an object, keyed by field. #}
{% macro provenance_of(fields) -%}
    select
        jsonb_object_agg(field, jsonb_build_object('class', provenance_class, 'reason', reason, 'evidence', evidence))
    from {{ fields }}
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
