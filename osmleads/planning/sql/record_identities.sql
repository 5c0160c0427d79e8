-- Each set of normalised values that a mapped business has had.
with identities as (
    select
        name_key, site_keys[1] as site_key, phone_keys[1] as phone_key, address_key, country, city_key,
        {{ shared }}.geohash(lat, lon) as geohash
    from {{ schema }}.region_objects
    inner join {{ schema }}.lead_mappings using (osm_type, osm_id)
    where was_business
)

insert into ledger.business_identity (
    normalized_name, normalized_domain, normalized_phone, normalized_address, country, city, geohash, identity_hash
)
select distinct *, md5(identities::text) from identities
where not exists (select from ledger.business_identity where identity_hash = md5(identities::text))
