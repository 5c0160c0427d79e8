insert into ledger.business_identity (
    normalized_name, normalized_domain, normalized_phone, normalized_address, country, city, geohash,
    identity_hash
)
select distinct
    normalized_name, normalized_domain, normalized_phone, normalized_address, country, city, geohash,
    identity_hash
from {{ schema }}.business_identities as built
where not exists (select from ledger.business_identity where identity_hash = built.identity_hash)
order by identity_hash
