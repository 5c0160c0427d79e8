{%- set models = [
    'lead_changes', 'lead_sightings', 'row_meta_stamps', 'lead_witnesses', 'lead_writes', 'downstream_matches',
    'field_claims', 'lead_fields',
] -%}
{%- set stand_ins = models + [
    'region_leads', 'stg_leads', 'lead_evidence', 'lead_baselines', 'lead_change', 'downstream_uses',
] -%}
{%- set needed = [ref('field_ownership'), ref('workflow_markers')] -%}
{%- set lead_id = "(lead_row ->> 'id')::bigint" -%}
-- The provenance models, asked about one lead. The CTEs before them give what the ledger and the live table say.
select (
    with stg_leads as materialized (
        {{ staged_lead('lead_row') }}
    ),

    region_leads as (
        select noco_record_id, true as is_updated, false as belongs_elsewhere from stg_leads
    ),

    mapped as materialized (
        select mappings.*, mappings.noco_record_id <> {{ lead_id }} as is_twin
        from {{ source('ledger', 'noco_lead_mapping') }} as mappings
        where mappings.id = (select coalesce(
            (
                select max(own.id) from {{ source('ledger', 'mapping_in_force') }} as own
                where own.noco_record_id = {{ lead_id }}
            ),
            {{ function('late_twin_of') }}(lead_row)
        ))
    ),

    lead_baselines as materialized (
        select {{ lead_id }} as noco_record_id, baselines.*
        from mapped
        cross join lateral ({{ baseline_of('mapped.id', 'mapped.is_twin') }}) as baselines
    ),

    downstream_tables as (
        select name, is_readable from {{ source('raw', 'downstream_table') }} where live is null
        union all
        select * from jsonb_to_recordset(live -> 'downstream_tables') as looked_up (name text, is_readable boolean)
    ),

    lead_evidence as materialized (
        select
            stg_leads.noco_record_id,
            mapped.osm_type::text as osm_type,
            mapped.osm_id,
            mapped.id as mapping_id,
            case when mapped.is_twin then mapped.noco_record_id end as twin_of,
            lead_baselines.field_values is not null as has_baseline,
            {{ departed_values('stg_leads', 'lead_baselines.field_values') }} as departed_values,
            lead_baselines.field_values as baseline_values,
            {{ row_evidence('stg_leads') }},
            {{ downstream_state('downstream_tables') }} as downstream_state,
            array(
                select {{ token_hash('match_key') }}
                from unnest({{ function('downstream_keys') }}(
                    stg_leads.id::text, null, stg_leads.email, stg_leads.website
                )) as match_key
            ) as downstream_keys
        from stg_leads
        left join mapped on true
        left join lead_baselines on true
    ),

    lead_change as materialized (
        select * from {{ source('ledger', 'lead_change') }} where noco_record_id = {{ lead_id }}
        union all
        select late.*
        from jsonb_array_elements(live -> 'changes') with ordinality as entries (entry, place)
        cross join jsonb_populate_record(
            null::{{ source('ledger', 'lead_change').include(database=false) }},
            entry || jsonb_build_object('id', -place, 'recorded_at', now())
        ) as late
    ),

    -- Whether a late row's key is shared is not known, so it counts as this lead's own.
    downstream_uses as materialized (
        select table_name, match_key, key_hash, downstream_row, is_in_campaign, is_shared
        from {{ ref('downstream_uses') }}
        where key_hash = any((select downstream_keys from lead_evidence)::bigint[])
        union all
        select
            late.table_name,
            match_key,
            {{ token_hash('match_key') }} as key_hash,
            {{ downstream_row_name('late') }} as downstream_row,
            {{ is_campaign_mark('late.campaign') }} as is_in_campaign,
            false as is_shared
        from jsonb_populate_recordset(
            null::{{ source('raw', 'downstream_row').include(database=false) }}, live -> 'downstream_rows'
        ) as late
        cross join unnest(
            {{ function('downstream_keys') }}(late.source_id, late.domain, late.email, late.website)
        ) as match_key
    ){% for name in models %},

    {{ name }} as (
        {{ model_sql(name, stand_ins) }}
    )
    {%- endfor %}

    select
        jsonb_build_object(
            'snapshot_record', (
                select raw.lead_record(leads) from {{ source('raw', 'lead') }} as leads where leads.id = {{ lead_id }}
            ),
            'mapping', case when mapped.active then jsonb_build_object(
                'id', mapped.id,
                'noco_record_id', lead_evidence.noco_record_id,
                'osm_type', mapped.osm_type,
                'osm_id', mapped.osm_id,
                'twin_of', lead_evidence.twin_of
            ) end,
            'baseline', (
                select jsonb_build_object('id', baseline_id, 'values', field_values, 'evidence', evidence)
                from lead_baselines
            ),
            'identities', {{ function('lead_identities') }}({{ lead_id }}, mapped.osm_type, mapped.osm_id),
            'presence', {{ function('recorded_presence') }}(mapped.osm_type, mapped.osm_id),
            'open_questions', array(
                select distinct candidates.kind
                from {{ source('ledger', 'adoption_candidate') }} as candidates
                inner join {{ source('ledger', 'listed_candidate') }} as listed on candidates.id = listed.candidate_id
                where
                    candidates.noco_record_id = {{ lead_id }}
                    and candidates.review_outcome is null and candidates.holds_lead
                order by 1
            ),
            'writes', array(
                select to_jsonb(lead_writes) - 'noco_record_id' from lead_writes
                order by witness <> 'created_by', written_at, entry, field
            ),
            'claims', array(select to_jsonb(field_claims) - 'noco_record_id' from field_claims),
            'provenance', ({{ provenance_of('lead_fields') }}),
            'comments', case
                when live is not null then (live ->> 'comments')::integer
                when (select comments_readable from {{ source('raw', 'lead_snapshot') }} order by id desc limit 1)
                    then coalesce((
                        select counted.comment_count from {{ source('raw', 'lead_comment') }} as counted
                        where counted.noco_record_id = {{ lead_id }}
                    ), 0)
            end,
            'downstream', jsonb_build_object(
                'state', lead_evidence.downstream_state,
                'hits', array(select to_jsonb(downstream_matches) - 'noco_record_id' from downstream_matches)
            )
        )
    from lead_evidence
    left join mapped on true
)
