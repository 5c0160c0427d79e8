{#- A changed or vanished lead loses its row first, so that all the rest is an append. -#}
{{ config(
    pre_hook='{{ forget_outdated_leads() }}',
    indexes=[
        {'columns': ['noco_record_id'], 'unique': true},
        {'columns': ['osm_id', 'osm_type']},
        {'columns': ['country']},
        {'columns': ['loaded_in']},
    ],
) }}

with leads as (
    select * from {{ ref('stg_leads') }}
    {% if is_incremental() %}
        where loaded_in > (select coalesce(max(cached.loaded_in), -1) from {{ this }} as cached)
    {% endif %}
),

parsed as (
    select
        noco_record_id,
        loaded_in,
        created_at,
        coalesce(source = 'OSM', false) as is_osm_source,
        website,
        phone,
        address,
        city,
        postcode,
        category,
        is_trashed,
        case
            when btrim(name) <> '' then name
            else {{ function('safe_jsonb') }}(nullif(raw_tags_json, '')) ->> 'brand'
        end as name_or_brand,
        {{ function('osm_type_of') }}(nullif(osm_type, '')) as column_osm_type,
        {{ function('osm_id_of') }}(nullif(osm_id, '')) as column_osm_id,
        {{ function('osm_ref_of_url') }}(nullif(osm_url, '')) as url_ref,
        osm_type as osm_type_text,
        osm_id as osm_id_text,
        osm_url as osm_url_text,
        {{ country_of('leads') }} as country,
        case
            when maps_link <> '' or raw_json <> '' then {{ function('position_of') }}(maps_link, raw_json)
        end as lat_lon,
        raw_tags_json <> '' and not {{ function('is_readable_json') }}(raw_tags_json) and ltrim(raw_tags_json) <> ''
            as has_broken_tags,
        raw_json <> '' and not {{ function('is_readable_json') }}(raw_json) and ltrim(raw_json) <> ''
            as has_broken_json,
        {{ longest_value(['name', 'website', 'phone', 'email', 'address', 'city', 'postcode', 'category']) }} > 2000
        or longest_value_bytes >= 100000 as has_oversized_value,
        cardinality(workflow_columns) as workflow_count,
        num_nonnulls(updated_at, updated_by, nc_row_meta) > 0 as is_updated,
        array(
            select {{ token_hash('match_key') }}
            from unnest({{ function('downstream_keys') }}(noco_record_id::text, null, email, website)) as match_key
        ) as downstream_keys
    from leads
    {{ computed_once() }}
),

keyed as (
    select
        noco_record_id,
        loaded_in,
        is_trashed,
        is_osm_source,
        created_at,
        workflow_count,
        is_updated,
        downstream_keys,
        nullif(left(website, 500), '') as website,
        column_osm_type,
        column_osm_id,
        split_part(url_ref, '/', 1) as url_osm_type,
        split_part(url_ref, '/', 2)::bigint as url_osm_id,
        country,
        {{ match_keys('name_or_brand', 'website', 'phone', 'address', 'city', 'postcode', 'category', 'country') }},
        lat_lon[1] as lat,
        lat_lon[2] as lon,
        array_remove(array[
            case when has_broken_json then 'broken_raw_json' end,
            case when has_broken_tags then 'broken_raw_tags_json' end,
            case when column_osm_id is null and btrim(osm_id_text) <> '' then 'nonsense_osm_id' end,
            case when column_osm_type is null and btrim(osm_type_text) <> '' then 'nonsense_osm_type' end,
            case when url_ref is null and btrim(osm_url_text) <> '' then 'nonsense_osm_url' end,
            case when has_oversized_value then 'oversized_value' end
        ], null) as problems
    from parsed
    {{ computed_once() }}
)

select
    noco_record_id,
    loaded_in,
    is_trashed,
    is_osm_source,
    created_at,
    column_osm_type,
    column_osm_id,
    url_osm_type,
    url_osm_id,
    -- An id without its type names three objects, and so none.
    coalesce(url_osm_type, case when column_osm_id is not null then column_osm_type end) as osm_type,
    coalesce(url_osm_id, case when column_osm_type is not null then column_osm_id end) as osm_id,
    coalesce(column_osm_type <> url_osm_type or column_osm_id <> url_osm_id, false) as identity_conflict,
    country,
    name_key,
    site_keys,
    phone_keys,
    address_key,
    city_key,
    postcode_key,
    category_group,
    lat,
    lon,
    website,
    problems,
    workflow_count,
    is_updated,
    downstream_keys,
    md5(record_send(row(
        -- Filling a blank id column from the URL changes nothing that is compared.
        coalesce(column_osm_type, url_osm_type), coalesce(column_osm_id, url_osm_id),
        coalesce(url_osm_type, column_osm_type), coalesce(url_osm_id, column_osm_id), country,
        name_key, site_keys, phone_keys, address_key, city_key, postcode_key, category_group, lat, lon
    ))) as compared_hash
from keyed
