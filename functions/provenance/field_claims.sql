with changes as (
    select * from jsonb_to_recordset(relationships -> 'changes') as changes (origin text, role text, fields text[])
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
    select 'manual_owned', 'the row has row meta', null
    where {{ has_value("record -> 'nc_row_meta'") }} and record -> 'nc_row_meta' <> '{}'
    union all
    select 'enrichment_owned', 'a workflow changed it', fields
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
                or relationships #> '{baseline,evidence,proofs}' ->> owners.key = 'osm_payload'
        )
    where exists (select 1 from changes where role = 'workflow' and fields is null)
    union all
    -- A marker that was set and cleared again still shows that the workflow has been here.
    select
        'enrichment_owned',
        'claimed by ' || markers.column_name,
        nullif(regexp_split_to_array(markers.claims, '\s+'), '{all}')
    from {{ marker_rows() }}
    where
        markers.claims <> ''
        and (
            {{ has_value("coalesce(record -> markers.column_name, record -> 'extra_json' -> markers.column_name)") }}
            or exists (select 1 from changes where markers.column_name = any(changes.fields))
        )
    union all
    select 'enrichment_owned', 'the lead is used downstream', null
    where jsonb_array_length(relationships #> '{downstream,hits}') > 0
    union all
    select 'unknown', 'changed by an unknown writer', fields
    from changes
    where (role in ('person', 'workflow', 'scraper')) is not true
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
