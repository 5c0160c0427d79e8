with changes as (
    select *
    from jsonb_to_recordset(nullif(relationships -> 'changes', 'null'))
        as changes (origin text, role text, fields text[])
),

filled_by_us as (
    select * from jsonb_to_recordset(relationships -> 'filled_blanks') as filled (field text, record jsonb)
),

-- Use downstream freezes what was sent there, but whether the business is open must still be told.
used_downstream as (
    select array_agg(owners.key) as fields
    from jsonb_each_text({{ column_owners(['source_value', 'source_id', 'source_tags', 'ride_along']) }}) as owners
    where owners.key <> 'business_status'
),

-- A marker that was set and cleared again still shows that the workflow has been here.
marked as (
    select markers.column_name, regexp_split_to_table(markers.claims, '\s+') as claim
    from {{ marker_rows() }}
    where
        markers.claims <> ''
        and (
            {{ has_value("coalesce(record -> markers.column_name, record -> 'extra_json' -> markers.column_name)") }}
            or exists (
                select 1 from changes where changes.origin <> 'row_meta' and markers.column_name = any(changes.fields)
            )
        )
),

-- Null fields claim them all.
claims as (
    select
        'manual_owned' as class,
        case
            when origin = 'created' then 'a person created the lead'
            when fields is null then 'a person edited the lead, and which fields is not known'
            else 'a person changed it'
        end as evidence,
        fields
    from changes
    where role = 'person'
    union all
    select 'manual_owned', 'the row meta holds more than stamps', null
    where {{ function('has_foreign_row_meta') }}(record -> 'nc_row_meta')
    union all
    -- OSM cannot prove these, so a shared user's value is held against what scrapers write.
    select 'manual_owned', 'a shared user wrote what no scraper writes', array[written.field]
    from (
        select 'job_status' as field
        where coalesce(record ->> 'job_status', '') not in (
            '', 'pending', 'queued', 'running', 'paused', 'partial', 'completed', 'failed', 'canceled'
        )
        union all
        select 'source_bbox_json'
        where
            coalesce(record ->> 'source_bbox_json', '') not in ('', 'null')
            and ({{ function('json_object_of') }}(record ->> 'source_bbox_json')
                - array['south', 'west', 'north', 'east'] = '{}') is not true
    ) as written
    where exists (
        select 1 from changes
        where role = 'shared' and origin <> 'created' and coalesce(written.field = any(fields), true)
    )
    union all
    -- A scraper fills every blank that the row's tags can, and never sends a blank status alone.
    select 'manual_owned', 'a shared user cleared it', array[field]
    from changes cross join unnest(changes.fields) as field
    where
        role = 'shared' and {{ column_owners(['source_value']) }} ? field and coalesce(record ->> field, '') = ''
        and case
            when field = 'business_status' then fields = '{business_status}'
            else not {{ function('proves_field') }}(
                field, '', coalesce({{ function('json_object_of') }}(record ->> 'raw_tags_json'), '{}')
            )
        end
    union all
    select 'enrichment_owned', 'a workflow changed it', array(
        select field from unnest(fields) as field
        -- To send a blank for a blank, as a search that finds nothing does, is no work on that field.
        where
            origin <> 'row_meta'
            or ({{ has_value('record -> field') }} and field not in (select filled_by_us.field from filled_by_us))
    )
    from changes
    where role = 'workflow' and fields is not null
    union all
    -- Only the row's own tags show that a value was there before the workflow came.
    select
        'enrichment_owned',
        'a workflow edited the lead, and which fields is not known',
        array(
            select owners.key from jsonb_each_text({{ column_owners() }}) as owners
            where
                owners.value = 'ride_along'
                or coalesce(relationships #> '{baseline,evidence,proofs}' ->> owners.key, 'osm_payload') = 'osm_payload'
        )
    where exists (select 1 from changes where role = 'workflow' and fields is null)
    union all
    select
        'enrichment_owned',
        'claimed by ' || column_name,
        case when claim = 'all' then (select used_downstream.fields from used_downstream) else array[claimed] end
    from marked
    cross join split_part(claim, ':', -1) as claimed
    where
        not starts_with(claim, 'filled:')
        or (
            {{ has_value('record -> claimed') }}
            and not exists (
                select 1 from filled_by_us
                where
                    filled_by_us.field = claimed
                    and filled_by_us.record -> marked.column_name = field_claims.record -> marked.column_name
            )
        )
    union all
    select 'enrichment_owned', 'the lead is used downstream', fields
    from used_downstream
    where jsonb_array_length(relationships #> '{downstream,hits}') > 0
    union all
    select 'unknown', 'changed by an unknown writer', fields
    from changes
    where (role in ('person', 'workflow', 'scraper', 'shared')) is not true
    union all
    select 'unknown', 'downstream use could not be looked up', null
    where not {{ downstream_was_read('relationships') }}
        or jsonb_typeof(relationships -> 'changes') is distinct from 'array'
)

select
    coalesce(jsonb_agg(
        to_jsonb(claims)
        order by array_position(array['manual_owned', 'enrichment_owned', 'unknown'], class), evidence collate "C"
    ), '[]')
from claims
