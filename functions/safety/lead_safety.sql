-- Each check lists what stands against a deletion. It names the safe case, so that a null never passes.
with lead_row as materialized (
    -- NocoDB's API leaves these columns out of a record; the snapshot has them.
    select
        coalesce((
            select jsonb_object_agg(hidden, relationships -> 'snapshot_record' -> hidden)
            from unnest(array['created_by', 'updated_by', 'nc_row_meta', 'nc_order', 'extra_json']) as hidden
            where relationships -> 'snapshot_record' ? hidden
        ), '{}') || record as fields
),

owners as materialized (
    select key as field, value as field_owner from jsonb_each_text({{ column_owners() }})
),

set_markers as materialized (
    select markers.safety_check, markers.column_name || ' is set' as reason
    from lead_row
    cross join {{ marker_rows() }}
    where {{ has_value("coalesce(fields -> markers.column_name, fields -> 'extra_json' -> markers.column_name)") }}
),

downstream_doubts as (
    select
        case
            when relationships #> '{downstream,is_configured}' = 'false' then 'the settings name no downstream tables'
            else 'a downstream table could not be read'
        end as reason
    where not {{ downstream_was_read('relationships') }}
),

source_identity (result, reason) as (
    select 'unknown', 'the source is not OSM' where record ->> 'source' is distinct from 'OSM'
    union all
    select 'unknown', 'the lead has no active mapping'
    where (relationships #> '{mapping,noco_record_id}' = record -> 'id') is not true
    union all
    select 'unknown', 'the lead has no baseline'
    where jsonb_typeof(relationships #> '{baseline,values}') is distinct from 'object'
    union all
    select 'unknown', 'open candidates could not be looked up'
    where jsonb_typeof(relationships -> 'open_questions') is distinct from 'array'
    union all
    select 'protected', 'a ' || question || ' candidate waits for a person'
    from jsonb_array_elements_text(relationships -> 'open_questions') as question
),

source_staleness (result, reason) as (
    select
        case
            when presence ->> 'state' in ('present', 'remap_candidate') then 'protected'
            when presence -> 'holds' <@ '["too_few_snapshots", "too_recent", "present_in_other_region"]'
                then 'protected'
            else 'unknown'
        end,
        case
            when presence -> 'is_seen_again' = 'true' then 'the object has been seen again'
            when presence ->> 'state' is null then 'the object''s presence is not known'
            else 'the object is ' || (presence ->> 'state') || coalesce((
                select ' (' || string_agg(hold, ', ') || ')' from jsonb_array_elements_text(presence -> 'holds') as hold
            ), '')
        end
    from (select relationships -> 'presence' as presence) as evidence
    where
        waive_staleness is not true
        and (presence ->> 'state' = 'stale_confirmed' and presence -> 'is_seen_again' = 'false') is not true
),

row_state (result, reason) as (
    select 'unknown', 'the row is in the trash' where (record -> '__nc_deleted' in ('false', 'null')) is false
    union all
    select 'unknown', 'the row is not in the snapshot'
    where (relationships #> '{snapshot_record,id}' = record -> 'id') is not true
    union all
    select 'unknown', 'the record lacks ' || string_agg(owners.field, ', ' order by owners.field collate "C")
    from owners cross join lead_row
    where (lead_row.fields ? owners.field) is not true
    having count(*) > 0
    union all
    select 'unknown', 'the record has a column that the contract lacks: ' || field
    from jsonb_object_keys(record - 'extra_json') as field
    where field not in (select owners.field from owners)
),

source_values (result, reason) as (
    select 'protected', string_agg(key, ', ' order by key collate "C") || ': ' || (value ->> 'evidence')
    from lead_row
    cross join jsonb_each({{ function('field_provenance') }}(lead_row.fields, relationships))
    where (value ->> 'class' in ('unchanged_source_owned', 'proven_source_refresh')) is not true
    group by value ->> 'evidence'
    union all
    select 'protected', owners.field || ' holds a value that is not the source''s'
    from owners cross join lead_row
    where
        owners.field_owner in ('other_source', 'workflow')
        and {{ has_value('lead_row.fields -> owners.field') }}
        and owners.field || ' is set' not in (select set_markers.reason from set_markers)
    union all
    select 'protected', 'an added column holds a value'
    from lead_row
    where {{ has_value("fields -> 'extra_json'") }} and fields -> 'extra_json' <> '{}'
),

website_workflow (result, reason) as (
    select 'protected', reason from set_markers where safety_check = 'website_workflow'
),

enrichment (result, reason) as (
    select 'protected', reason from set_markers where safety_check = 'enrichment'
),

block_flags (result, reason) as (
    select 'protected', reason from set_markers where safety_check = 'block_flags'
),

generated_assets (result, reason) as (
    select 'protected', reason from set_markers where safety_check = 'generated_assets'
),

manual_edits (result, reason) as (
    select distinct
        'protected',
        case changes.role when 'person' then 'a person' when 'workflow' then 'a workflow' else 'an unknown writer' end
        || case changes.origin when 'created' then ' created the lead' else ' edited the lead' end
    from jsonb_to_recordset(relationships -> 'changes') as changes (origin text, role text)
    where changes.role is distinct from 'scraper'
    union all
    select distinct 'protected', 'a scraper changed ' || field || ', which OSM cannot prove'
    from jsonb_to_recordset(relationships -> 'changes') as changes (role text, fields text[])
    cross join unnest(changes.fields) as field
    left join owners using (field)
    where changes.role = 'scraper' and (owners.field_owner ~ '^(source_|ride_along)') is not true
    union all
    -- `live_record` is the row as the lookup found it, in case the caller's copy is older.
    select 'protected', 'changed since the last snapshot: ' || string_agg(distinct key collate "C", ', ')
    from unnest(array[record, relationships -> 'live_record']) as later
    cross join jsonb_each(later - 'nc_order')
    where relationships -> 'snapshot_record' -> key <> value
    having count(*) > 0
    union all
    select 'protected', 'the row has row meta' from lead_row
    where {{ has_value("fields -> 'nc_row_meta'") }} and fields -> 'nc_row_meta' <> '{}'
    union all
    select 'protected', 'the lead has a comment'
    where jsonb_typeof(relationships -> 'comments') = 'number' and relationships -> 'comments' <> '0'
    union all
    select 'unknown', 'comments or changes could not be read'
    where
        jsonb_typeof(relationships -> 'comments') is distinct from 'number'
        or jsonb_typeof(relationships -> 'changes') is distinct from 'array'
),

downstream_rows (result, reason) as (
    select 'protected', 'a row of ' || (hit ->> 'table') || ' matches the lead'
    from jsonb_array_elements(relationships #> '{downstream,hits}') as hit
    union all
    select 'unknown', reason from downstream_doubts
),

campaigns (result, reason) as (
    select 'protected', 'its row of ' || (hit ->> 'table') || ' is in a campaign'
    from jsonb_array_elements(relationships #> '{downstream,hits}') as hit
    where hit -> 'is_in_campaign' is distinct from 'false'
    union all
    select 'unknown', reason from downstream_doubts
),

workflow_locks (result, reason) as (
    select 'protected', reason from set_markers where safety_check = 'workflow_locks'
),

checks as materialized (
    {% for name in safety_checks() %}
        select
            {{ loop.index }} as place,
            '{{ name }}' as safety_check,
            -- `unknown` sorts after `protected`, and outranks it.
            coalesce(max(result collate "C"), 'passed') as result,
            coalesce(array_agg(reason order by reason collate "C"), '{}') as reasons
        from {{ name }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    jsonb_build_object(
        'decision', case
            when bool_and(result = 'passed') then 'safe_to_delete'
            when bool_and(result in ('passed', 'protected')) then 'protected'
            else 'unknown'
        end,
        'reasons', case
            when bool_and(result = 'passed') and waive_staleness then array['untouched; staleness was not asked for']
            when bool_and(result = 'passed') then array['the object is confirmed gone, and the lead is untouched']
            else array(
                select failed.safety_check || ': ' || reason
                from checks as failed cross join unnest(failed.reasons) with ordinality as listed (reason, number)
                order by failed.place, number
            )
        end,
        'checks', jsonb_agg(
            jsonb_build_object('check', safety_check, 'result', result, 'reasons', reasons) order by place
        )
    )
from checks
