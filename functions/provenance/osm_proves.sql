with adopted as (
    select {{ function('json_object_of') }}(baseline_values ->> 'raw_tags_json') as tags
),

known as materialized (
    select tags from adopted where tags is not null
    union all
    select jsonb_array_elements({{ function('tags_history') }}(object_type, object_id, known_by)) as tags
)

select coalesce(
    case
        when field in ('osm_type', 'osm_id', 'osm_url')
            then {{ function('proves_source_id') }}(
                field, value, {{ function('lead_identities') }}(lead_id, object_type, object_id)
            )
        -- Scrapers merge tags, so each must be in the baseline or in some payload.
        when field = 'raw_tags_json'
            then (
                select bool_and(exists (select 1 from known where known.tags -> tag.key = tag.value))
                from jsonb_each({{ function('json_object_of') }}(osm_proves.value)) as tag
            )
        -- If the scraper found a value here, someone cleared it, whatever OSM said at other times.
        when value = '' and adopted.tags is not null then {{ function('proves_field') }}(field, value, adopted.tags)
        else exists (select 1 from known where {{ function('proves_field') }}(field, value, known.tags))
    end,
    false
)
from adopted
