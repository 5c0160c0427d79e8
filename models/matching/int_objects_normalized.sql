{{ kept(['osm_type', 'osm_id'], follows=['int_objects_resolved']) }}

-- An object that is gone or stripped is compared as the business that it last was.
with described as (
    select
        osm_type,
        osm_id,
        country,
        stated_country,
        is_live and is_business as is_live_business,
        business_tags is not null as was_business,
        coalesce(business_tags ? 'brand', false) as has_brand,
        coalesce(business_tags, tags) ? 'building' as is_building,
        coalesce(business_lat, lat) as lat,
        coalesce(business_lon, lon) as lon,
        {{ function('source_values') }}(coalesce(business_tags, tags)) as source_fields,
        nullif({{ function('street_address') }}(coalesce(business_tags, tags)), '') as street_address,
        {{ every_field_tag('coalesce(business_tags, tags)', 'website') }} as websites,
        {{ every_field_tag('coalesce(business_tags, tags)', 'phone') }} as phones,
        {{ function('tagged_name_keys') }}(coalesce(business_tags, tags), false) collate "C" as name_keys,
        {{ function('tagged_name_keys') }}(coalesce(business_tags, tags), true) collate "C" as old_name_keys
    from {{ touched(ref('int_objects_seen')) }} as objects
    {{ computed_once() }}
),

keyed as (
    select
        described.*,
        {{ function('loose_name_keys') }}(name_keys) collate "C" as loose_name_keys,
        {{ match_keys(
            "source_fields ->> 'name'", 'websites', 'phones', 'street_address',
            "nullif(source_fields ->> 'city', '')", "nullif(source_fields ->> 'postcode', '')",
            "source_fields ->> 'category'", 'country'
        ) }}
    from described
    {{ computed_once() }}
)

select
    keyed.*,
    -- Outlines are loaded as points, so their size is judged by their kind.
    case
        when keyed.osm_type = 'node' then null
        when keyed.osm_type = 'way'
            and keyed.category_group not in ('lodging', 'sport', 'health', 'education', 'culture', 'events', 'wellness')
            then null
        when keyed.is_building then 200
        else {{ grounds_m() }}
    end as outline_m,
    md5(row({{ key_columns('keyed') }}, keyed.stated_country)::text) as compared_hash
from keyed
