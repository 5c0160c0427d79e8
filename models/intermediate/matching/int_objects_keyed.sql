-- An object that is gone or stripped is compared as the business that it last was.
with described as (
    select
        osm_type,
        osm_id,
        country,
        is_live and is_business as is_live_business,
        business_tags is not null as was_business,
        coalesce(business_tags ? 'brand', false) as has_brand,
        coalesce(business_lat, lat) as lat,
        coalesce(business_lon, lon) as lon,
        {{ function('source_values') }}(coalesce(business_tags, tags)) as source_fields
    from {{ ref('int_objects_seen') }}
    {{ computed_once() }}
),

keyed as materialized (
    select
        described.*,
        {{ match_keys(
            "source_fields ->> 'name'", "nullif(source_fields ->> 'website', '')",
            "nullif(source_fields ->> 'phone', '')", "nullif(source_fields ->> 'address', '')",
            "nullif(source_fields ->> 'city', '')", "nullif(source_fields ->> 'postcode', '')",
            "source_fields ->> 'category'", 'country'
        ) }}
    from described
),

contacts as (
    select
        osm_type,
        osm_id,
        count(*) filter (where is_live_business) over (partition by contact)
        + (not is_live_business)::integer as businesses
    from keyed
    cross join unnest(site_keys || phone_keys) as contact
),

-- Two objects with one site may be one business mapped twice. Three are a chain.
branches as (
    select distinct osm_type, osm_id from contacts
    where businesses >= 3
)

select
    keyed.*,
    keyed.has_brand or branches.osm_id is not null as is_chain,
    md5(row({{ key_columns('keyed') }}, keyed.country)::text) as compared_hash
from keyed
left join branches using (osm_type, osm_id)
