{%- set stand_ins = [
    'lead_evidence', 'lead_writes', 'field_claims', 'downstream_matches', 'answered_doubts', 'source_presence',
    'lead_objections',
] -%}
{%- set needed = [ref('workflow_markers')] -%}
-- The models `lead_objections` and `lead_checks`, asked about one record and the evidence that came with it.
select (
    -- NocoDB's API leaves these columns out of a record; the snapshot has them.
    with completed as materialized (
        select
            coalesce((
                select jsonb_object_agg(hidden, relationships -> 'snapshot_record' -> hidden)
                from unnest(array['created_by', 'updated_by', 'nc_row_meta', 'nc_order', 'extra_json']) as hidden
                where relationships -> 'snapshot_record' ? hidden
            ), '{}') || lead_row as fields
    ),

    lead_evidence as materialized (
        select
            0::bigint as noco_record_id,
            'node' as osm_type,
            0 as osm_id,
            relationships #> '{mapping,noco_record_id}' = lead_row -> 'id' as is_mapped,
            relationships #>> '{mapping,twin_of}' as twin_of,
            waive_staleness as waives_staleness,
            jsonb_typeof(relationships #> '{baseline,values}') = 'object' as has_baseline,
            {{ row_evidence('staged') }},
            case
                when jsonb_typeof(relationships -> 'comments') = 'number' then (relationships -> 'comments')::numeric
            end as comments,
            case
                when jsonb_typeof(relationships #> '{downstream,hits}') = 'array'
                    then relationships #>> '{downstream,state}'
            end as downstream_state
        from ({{ staged_lead('(select fields from completed)') }}) as staged
    ),

    {% for name, path, columns in [
        ('lead_writes', 'writes', 'field text, write_class text, witness text'),
        ('field_claims', 'claims', 'field text, reason text, subject text'),
        (
            'downstream_matches', 'downstream,hits',
            'table_name text, downstream_row text, match_key text, is_in_campaign boolean',
        ),
    ] %}
        {{ name }} as (
            select 0::bigint as noco_record_id, *
            from jsonb_to_recordset(nullif(relationships #> '{ {{- path -}} }', 'null')) as given ({{ columns }})
        ),
    {% endfor %}

    answered_doubts as (
        select 0::bigint as noco_record_id, kind, true as holds_lead, null as decision
        from jsonb_array_elements_text(nullif(relationships -> 'open_questions', 'null')) as kind
    ),

    source_presence as (
        select
            'node' as osm_type,
            0 as osm_id,
            relationships #>> '{presence,state}' as source_presence_state,
            relationships -> 'presence' as extract_metadata_json
    ),

    -- A plan reads whole rows and all their evidence at one moment. A caller's may be partial, or older.
    out_of_step (safety_check, result, reason, subject) as (
        select pieces.safety_check, 'unknown', 'evidence_missing', pieces.piece
        from (
            values ('source_identity', 'open_questions'), ('source_values', 'claims'), ('manual_edits', 'writes')
        ) as pieces (safety_check, piece)
        where jsonb_typeof(relationships -> pieces.piece) is distinct from 'array'
        union all
        select 'source_staleness', 'protected', 'seen_again', null
        where
            waive_staleness is not true and relationships #>> '{presence,state}' = 'stale_confirmed'
            and (relationships #> '{presence,is_seen_again}' is distinct from 'false')
        union all
        select 'row_state', 'unknown', 'not_in_snapshot', null
        where (relationships #> '{snapshot_record,id}' = lead_row -> 'id') is not true
        union all
        select 'row_state', 'unknown', 'columns_missing', string_agg(field, ', ' order by field collate "C")
        from completed cross join jsonb_object_keys({{ column_owners() }}) as field
        where (completed.fields ? field) is not true
        having count(*) > 0
        union all
        select 'row_state', 'unknown', 'column_unknown', field
        from jsonb_object_keys(lead_row - 'extra_json') as field
        where not {{ column_owners() }} ? field
        union all
        -- `live_record` is the row as the lookup found it.
        select 'manual_edits', 'protected', 'changed_since_snapshot', string_agg(distinct key collate "C", ', ')
        from unnest(array[lead_row, relationships -> 'live_record']) as later
        cross join jsonb_each(later - 'nc_order')
        where relationships -> 'snapshot_record' -> key <> value
        having count(*) > 0
    ),

    lead_objections as materialized (
        select * from ({{ model_sql('lead_objections', stand_ins) }}) as modelled
        union all
        select 0, safety_check, result, reason, subject collate "default", null from out_of_step
    ),

    lead_checks as ({{ model_sql('lead_checks', stand_ins) }})

    {{ safety_verdict('lead_checks', 'waive_staleness') }}
)
