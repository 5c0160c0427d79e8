with adopted as materialized (
    select row_tags
    from {{ function('json_object_of') }}(record ->> 'raw_tags_json') as row_tags
    -- What another scraper wrote is not the source's, even where the two agree.
    where record ->> 'source' = 'OSM'
),

fields as materialized (
    select
        owners.key as field,
        held.value,
        case
            when owners.value = 'source_tags' then case when adopted.row_tags is not null then 'raw_tags_json' end
            when owners.value = 'source_id'
                then case
                    when {{ function('proves_source_id') }}(owners.key, held.value, identities) then 'identity'
                end
            when adopted.row_tags is not null
                and {{ function('proves_field') }}(owners.key, held.value, adopted.row_tags)
                then 'raw_tags_json'
            -- The scraper found a value here, so someone cleared it, whatever OSM says today.
            when held.value = '' and adopted.row_tags is not null then null
            -- On a later visit it merged the new tags into the row, but often kept the earlier value.
            when exists (
                select 1 from jsonb_array_elements(source_tags) as tags
                where {{ function('proves_field') }}(owners.key, held.value, tags)
            ) then 'osm_payload'
        end as proof
    from adopted
    cross join jsonb_each_text({{ column_owners(['source_value', 'source_id', 'source_tags']) }}) as owners
    cross join lateral (select coalesce(record ->> owners.key, '') as value) as held
)

select
    jsonb_build_object(
        'values', coalesce(jsonb_object_agg(field, value) filter (where proof is not null), '{}'),
        'evidence', jsonb_build_object(
            'proofs', coalesce(jsonb_object_agg(field, proof) filter (where proof is not null), '{}')
        )
    )
from fields
