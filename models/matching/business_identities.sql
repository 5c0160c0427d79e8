{{ kept(['osm_type', 'osm_id'], follows=['lead_mappings.has_lead', 'int_objects_normalized']) }}

with identities as (
    select
        osm_type,
        osm_id,
        objects.name_key as normalized_name,
        objects.site_keys[1] as normalized_domain,
        objects.phone_keys[1] as normalized_phone,
        objects.address_key as normalized_address,
        objects.country,
        objects.city_key as city,
        {{ function('geohash') }}(objects.lat, objects.lon) as geohash
    from {{ touched(ref('lead_mappings')) }} as mappings
    inner join {{ ref('int_objects_keyed') }} as objects using (osm_type, osm_id)
    where objects.was_business
)

select
    *,
    md5(row(normalized_name, normalized_domain, normalized_phone, normalized_address, country, city, geohash)::text)
        as identity_hash
from identities
