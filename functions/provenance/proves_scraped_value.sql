with known as (
    select * from jsonb_array_elements(relationships -> 'source_tags') with ordinality as known (tags, version)
)

select coalesce(
    case
        -- Scrapers fill and replace, but never clear.
        when value = '' then false
        when field in ('osm_type', 'osm_id', 'osm_url')
            then {{ function('proves_source_id') }}(
                field, value, array(select jsonb_array_elements_text(relationships -> 'identities'))
            )
        -- Scrapers merge tags, so each must be in the baseline or in some payload.
        when field = 'raw_tags_json'
            then (
                select
                    bool_and(
                        coalesce(baseline_tags -> tag.key = tag.value, false)
                        or exists (select 1 from known where known.tags -> tag.key = tag.value)
                    )
                from jsonb_each({{ function('json_object_of') }}(proves_scraped_value.value)) as tag
                cross join {{ function('json_object_of') }}(
                    relationships #>> '{baseline,values,raw_tags_json}'
                ) as baseline_tags
            )
        -- To go back to what OSM said before the baseline's value is a person's choice.
        else (
            select
                max(version) filter (where {{ function('proves_field') }}(field, value, known.tags))
                >= coalesce(max(version) filter (where {{ function('proves_field') }}(
                    field, nullif(relationships #> '{baseline,values}' ->> field, ''), known.tags
                )), 0)
            from known
        )
    end,
    false
)
