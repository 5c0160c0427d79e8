-- A value that a person turned down stays out of the lead, from whichever object it comes. A business that closes
-- after all is another matter, so a status stays out only while `rejected_drafts` holds it.
with rejected as materialized (
    select distinct assessed.noco_record_id, field
    from {{ source('ledger', 'rejection') }} as rejections
    inner join {{ ref('lead_assessments') }} as assessed using (noco_record_id)
    cross join jsonb_object_keys(assessed.offered) as field
    where
        rejections.kind = 'refresh' and rejections.undoes_action_id is null and field <> 'business_status'
        and (
            {{ function('bare_value') }}(field, assessed.offered ->> field)
            = {{ function('bare_value') }}(field, rejections.values_after ->> field)
            or {{ function('contact_keys') }}(field, assessed.offered ->> field, assessed.record)
            && {{ function('new_contact_keys') }}(
                field, rejections.values_after ->> field, rejections.values_before ->> field, assessed.record
            )
        )
),

sorted as (
    select
        assessed.*,
        sorting.*,
        in_table.cells,
        kept_out.fields as rejected_fields,
        {{ function('json_object_of') }}(assessed.record ->> 'raw_tags_json') as row_tags,
        {{ function('json_object_of') }}(coalesce(nullif(assessed.record ->> 'source_bbox_json', ''), '{}')) as row_box
    from {{ ref('lead_assessments') }} as assessed
    left join (
        select noco_record_id, array_agg(field) as fields from rejected
        group by noco_record_id
    ) as kept_out using (noco_record_id)
    cross join lateral (select assessed.record || coalesce(assessed.empty_cells, '{}') as cells) as in_table
    cross join lateral (
        select
            jsonb_object_agg(key, value) filter (where is_owned) as changes,
            jsonb_object_agg(key, in_table.cells -> key) filter (where is_owned) as replaced,
            array_agg(
                case
                    when assessed.origins ? key
                        then {{ words('placed', 'key', "split_part(assessed.origins ->> key, ',', 1)") }}
                    when key <> 'business_status' then {{ words('changed_on_map', 'key') }}
                    when assessed.gone_reason is not null then {{ words('closed', 'assessed.gone_reason') }}
                    else {{ words('reopened') }}
                end order by key collate "C"
            ) filter (where is_owned) as reasons,
            jsonb_object_agg(key, assessed.origins -> key) filter (where is_owned and assessed.origins ? key)
                as written_origins,
            array_agg(distinct assessed.provenance -> key ->> 'evidence' collate "C")
                filter (where not is_owned) as claims,
            jsonb_object_agg(key, assessed.provenance -> key) filter (where not is_owned) as kept
        from jsonb_each(assessed.offered - coalesce(kept_out.fields, '{}'))
        cross join lateral (select {{ is_source_owned("assessed.provenance -> key ->> 'class'") }} as is_owned) as owned
    ) as sorting
    where assessed.offered <> '{}' and {{ cleanup_profile() }} is null
)

select
    'refresh' as kind,
    sorted.noco_record_id,
    sorted.osm_type,
    sorted.osm_id,
    coalesce(sorted.replaced || riders.values_before, sorted.replaced, '{}') as values_before,
    coalesce(sorted.changes || riders.values_after, sorted.changes, '{}') as values_after,
    coalesce(sorted.reasons, '{}') as reasons,
    jsonb_build_object(
        'name', sorted.record ->> 'name',
        'payload', sorted.payload,
        'snapshot_id', sorted.payload_snapshot_id,
        'record', sorted.record,
        'changed_fields', array(select jsonb_object_keys(sorted.changes)),
        'kept', coalesce(sorted.kept, '{}')
    ) || jsonb_strip_nulls(jsonb_build_object('closure', sorted.closure, 'origins', sorted.written_origins))
        as evidence_json,
    md5(concat('refresh', sorted.noco_record_id, sorted.osm_type, sorted.osm_id, sorted.replaced, sorted.changes))
        as fingerprint,
    case
        -- A lead does not stay closed for as long as its question waits.
        when sorted.is_questioned and sorted.offered <> '{"business_status": ""}'
            then array[{{ words('lead_in_question') }}]
        when sorted.changes is null and sorted.rejected_fields is not null then {{ rejection_holds() }}
        when sorted.changes is null then sorted.claims
        else '{}'
    end as holds
from sorted
cross join lateral (
    select
        jsonb_object_agg(key, sorted.cells -> key) as values_before,
        jsonb_object_agg(key, value) as values_after
    from jsonb_each({{ sync_stamps() }} || jsonb_build_object(
        -- The tags would bring a rejected value in after all.
        'raw_tags_json', case
            when sorted.rejected_fields is null
                then nullif(sorted.row_tags || (sorted.payload -> 'tags'), sorted.row_tags)::text
        end,
        'source_bbox_json', nullif(sorted.row_box || {{ region_box() }}, sorted.row_box)::text
    ))
    where
        value <> 'null' and value <> sorted.record -> key and key <> all({{ unwritable_fields() }}::text[])
        -- NocoDB refuses longer text.
        and length(value #>> '{}') <= 100000
        and {{ is_source_owned("sorted.provenance -> key ->> 'class'") }}
) as riders
