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

changes as (
    select *
    from jsonb_to_recordset(nullif(relationships -> 'changes', 'null'))
        as changes (origin text, role text, fields text[])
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
    from jsonb_array_elements_text(nullif(relationships -> 'open_questions', 'null')) as question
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
    from changes
    where (changes.role in ('scraper', 'shared')) is not true
    union all
    select distinct
        'protected',
        case changes.role when 'scraper' then 'a scraper' else 'a shared user' end
        || ' changed ' || field || ', which OSM cannot prove'
    from changes
    cross join unnest(changes.fields) as field
    left join owners using (field)
    where
        changes.role in ('scraper', 'shared') and (owners.field_owner ~ '^(source_|ride_along)') is not true
        -- A scraper's visit, which always sends the sync time, may send its other columns again.
        and (
            changes.origin = 'row_meta' and (changes.role = 'scraper' or 'scraped_at' = any(changes.fields))
        ) is not true
    union all
    -- Such as a link to another table's record.
    select 'protected', 'a shared user did something that left no value in the row'
    where jsonb_path_exists(
        relationships, '$.changes[*] ? (@.role == "shared" && @.origin == "audit" && @.fields.type() == "null")'
    )
    union all
    -- `live_record` is the row as the lookup found it, in case the caller's copy is older.
    select 'protected', 'changed since the last snapshot: ' || string_agg(distinct key collate "C", ', ')
    from unnest(array[record, relationships -> 'live_record']) as later
    cross join jsonb_each(later - 'nc_order')
    where relationships -> 'snapshot_record' -> key <> value
    having count(*) > 0
    union all
    select 'protected', 'the row meta holds more than stamps' from lead_row
    where {{ function('has_foreign_row_meta') }}(fields -> 'nc_row_meta')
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
