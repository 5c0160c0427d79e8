with located as (
    select
        coalesce(
            {{ function('country_code') }}(record ->> 'lead_country'),
            {{ function('country_code') }}(record ->> 'country_code'),
            {{ function('country_code') }}(record ->> 'country'),
            {{ function('country_code') }}(record ->> 'country_name')
        ) as country,
        (payload ->> 'lat')::float8 as lat,
        (payload ->> 'lon')::float8 as lon
),

identified as (
    select
        located.*,
        payload -> 'tags' ? 'brand' as is_chain,
        {{ match_keys(
            "coalesce(nullif(record ->> 'name', ''), payload #>> '{tags,brand}')", "record ->> 'website'",
            "record ->> 'phone'", "record ->> 'address'", "record ->> 'city'", "record ->> 'postcode'",
            "record ->> 'category'", 'located.country'
        ) }}
    from located
)

select
    jsonb_build_object(
        'prior_osm_identities', array(
            select
                jsonb_build_object(
                    'osm_type', split_part(identity_ref, '/', 1), 'osm_id', split_part(identity_ref, '/', 2)::bigint
                )
            from jsonb_array_elements_text(relationships -> 'identities') as identity_ref
        ),
        'normalized_business_identity', to_jsonb(identified),
        'last_known_name', record ->> 'name',
        'last_known_domain', identified.site_keys[1],
        'last_known_phone', record ->> 'phone',
        'last_known_address', record ->> 'address',
        'last_known_lat', identified.lat,
        'last_known_lon', identified.lon,
        'last_known_country', identified.country,
        'source_payload_hash', md5(coalesce(payload, '{}')::text)
    )
from identified
