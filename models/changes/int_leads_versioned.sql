{{ kept(['noco_record_id']) }}
{{ config(pre_hook=prefer_hash_joins()) }}

with surroundings as materialized (
    select
        md5(row(
            array(select users from {{ source('raw', 'noco_user') }} as users order by 1),
            array(select named from {{ source('raw', 'noco_column') }} as named order by 1),
            array(select name from {{ source('raw', 'downstream_table') }} where is_readable order by 1),
            (select comments_readable from {{ source('raw', 'lead_snapshot') }} order by id desc limit 1)
        )::text) as surroundings_version
),

downstream as (
    select
        leads.noco_record_id,
        sum({{ token_hash("concat(used.table_name, ' ', used.is_in_campaign)", 'leads.key_hash') }}) as hits
    from (select noco_record_id, unnest(downstream_keys) as key_hash from {{ ref('int_leads_read') }}) as leads
    inner join {{ ref('int_downstream_rows_keyed') }} as used on leads.key_hash = {{ token_hash('used.match_key') }}
    group by leads.noco_record_id
),

-- All three only ever grow, so a count tells whether there is news.
history as (
    select noco_record_id, count(*) as events
    from (
        select noco_record_id from {{ source('ledger', 'lead_change') }}
        union all
        select noco_record_id from {{ source('ledger', 'write_journal') }}
        union all
        select noco_record_id from {{ ref('stg_mappings') }}
        where not active
    ) as logged
    group by noco_record_id
),

questions as (
    {{ holding_questions() }}
),

-- Without the ids of mapping and baseline, so that recording an adoption is no news to the next plan.
tied as (
    select
        noco_record_id,
        row(
            osm_type, osm_id, objects.object_version, mappings.adoption_outcome, mappings.adoption_rule,
            replaced.mapping_id, traced.object_state, traced.gone_reason,
            jsonb_hash_extended(baselines.field_values, 0), jsonb_hash_extended(baselines.evidence, 0),
            case when not seen.is_live then row(presence, mappings.mapping_id, baselines.baseline_id) end,
            questions, out_of_scope
        )::text as ties
    from {{ ref('lead_mappings') }} as mappings
    full join {{ ref('int_leads_replaced') }} as replaced using (noco_record_id, osm_type, osm_id)
    inner join {{ ref('int_objects_versioned') }} as objects using (osm_type, osm_id)
    inner join {{ ref('int_objects_seen') }} as seen using (osm_type, osm_id)
    inner join {{ ref('source_presence') }} as presence using (osm_type, osm_id)
    left join {{ ref('int_objects_out_of_scope') }} as out_of_scope using (osm_type, osm_id)
    left join {{ ref('int_baselines_current') }} as baselines using (noco_record_id)
    left join {{ ref('int_leads_traced') }} as traced using (noco_record_id)
    left join questions using (noco_record_id)
)

select
    noco_record_id,
    downstream.hits is not null as is_used_downstream,
    md5(row(
        (select surroundings_version from surroundings), leads.loaded_in, leads.belongs_elsewhere,
        downstream.hits, comments.comment_count, history.events, tied.ties
    )::text)::uuid as lead_version
from {{ ref('int_leads_listed') }} as leads
left join downstream using (noco_record_id)
left join {{ source('raw', 'lead_comment') }} as comments using (noco_record_id)
left join history using (noco_record_id)
left join tied using (noco_record_id)
