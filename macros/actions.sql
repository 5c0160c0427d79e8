{% macro osm_url(osm_type, osm_id) -%}
    ('https://www.openstreetmap.org/' || {{ osm_ref(osm_type, osm_id) }})
{%- endmacro %}


{# The only use of the clock in the models. No fingerprint and no decision depends on it. #}
{% macro sync_time() -%}
    {#- NocoDB stores a date column as local time of its database. #}
    date_trunc('second', now() at time zone coalesce(
        (select detail_json ->> 'time_zone' from {{ source('raw', 'lead_snapshot') }} order by id desc limit 1), 'UTC'
    ))
{%- endmacro %}


{% macro sync_stamps() -%}
    (select jsonb_build_object('job_status', 'completed'
        {%- for name in columns_stamped_with(['sync_time']) %}, '{{ name }}', {{ sync_time() }}{% endfor -%}
    ))
{%- endmacro %}


{% macro region_box() -%}
    coalesce(({{ newest_snapshot("nullif(extract_metadata_json -> 'bbox', 'null')") }}), '{}')
{%- endmacro %}


{# The profile whose out-of-scope leads a clean-up plan deletes; null in any other plan. #}
{% macro cleanup_profile() -%}
    {%- set profile = var('cleanup_profile', none) -%}
    {{ "'" ~ profile | string | replace("'", "''") ~ "'" if profile else 'null' }}::text
{%- endmacro %}


{# Lower comes first: inside the region's area, then more ways to reach the business, then a node, then the older id. #}
{% macro twin_order(object) -%}
    (
        {{ object }}.is_outside_area is true,
        num_nulls({{ object }}.site_keys[1], {{ object }}.phone_keys[1], {{ object }}.address_key, nullif({{ object }}.email, '')),
        array_position(array['node', 'way', 'relation'], {{ object }}.osm_type::text),
        {{ object }}.osm_id
    )
{%- endmacro %}


{% macro all_drafts() -%}
    select * from {{ ref('drafted_creates') }}
    union all
    select * from {{ ref('drafted_refreshes') }}
    union all
    select * from {{ ref('drafted_deletes') }}
{%- endmacro %}


{% macro rejection_holds() -%}
    array[{{ words('rejected_earlier') }}, {{ words('way_back') }}]
{%- endmacro %}


{# All drafts. One that a person rejected or undid earlier is held. #}
{% macro drafted_actions() -%}
    select
        drafts.kind,
        drafts.noco_record_id,
        drafts.osm_type,
        drafts.osm_id,
        drafts.values_before,
        drafts.values_after,
        drafts.reasons,
        drafts.evidence_json,
        drafts.fingerprint,
        case when rejected.is_rejected then {{ rejection_holds() }} else drafts.holds end as holds,
        rejected.fingerprint is not null as follows_rejection
    from ({{ all_drafts() }}) as drafts
    left join {{ ref('rejected_drafts') }} as rejected using (fingerprint)
{%- endmacro %}


{# For an action's evidence: where each value that no tag gave comes from. `written` leaves the others out. #}
{% macro origins_of(placed, written=none) -%}
    case when {{ placed }} is null then '{}' else jsonb_strip_nulls(jsonb_build_object('origins', (
        select jsonb_object_agg(placed.key, placed.value -> 'origin') from jsonb_each({{ placed }}) as placed
        {{ 'where placed.value -> \'value\' = ' ~ written ~ ' -> placed.key' if written }}
    ))) end
{%- endmacro %}
