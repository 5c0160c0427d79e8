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


{# Lower comes first: more ways to reach the business, then a node, then the older id. #}
{% macro twin_order(object) -%}
    (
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


{#
    The fingerprints of the drafts that a rejection covers. The ledger looks it up, since `apply` does so too.
    A rejection is stored under the subject that the rules of its day gave it, so that subject is asked for as well.
#}
{% macro rejected_drafts() -%}
    select distinct doubted.fingerprint
    from (
        select
            osm_type, osm_id, fingerprint,
            {{ function('action_subject') }}(kind, values_before, evidence_json) as subject
        from ({{ all_drafts() }}) as drafts
        where (osm_type, osm_id) in (select osm_type, osm_id from {{ source('ledger', 'rejection') }})
        {{ computed_once() }}
    ) as doubted
    cross join lateral (
        select doubted.subject
        union
        select earlier.subject
        from {{ source('ledger', 'rejection') }} as earlier
        inner join {{ source('ledger', 'action') }} as declined on earlier.action_id = declined.id
        where
            earlier.osm_id = doubted.osm_id and earlier.osm_type = doubted.osm_type and doubted.subject
            = {{ function('action_subject') }}(declined.kind, declined.values_before, declined.evidence_json)
    ) as asked
    cross join ledger.rejection_of(doubted.osm_type, doubted.osm_id, doubted.fingerprint, asked.subject) as rejection
    where not rejection.is_lifted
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
        case
            when rejected.fingerprint is null then drafts.holds
            else array['rejected or undone earlier', '`osmleads rejections` shows the way back']
        end as holds
    from ({{ all_drafts() }}) as drafts
    left join ({{ rejected_drafts() }}) as rejected using (fingerprint)
{%- endmacro %}
