with identified as materialized (
    select
        {{ function('lead_keys') }}(
            record || jsonb_build_object('name', coalesce(nullif(record ->> 'name', ''), payload #>> '{tags,brand}'))
        ) - 'osm_ref'
        || jsonb_build_object('lat', payload -> 'lat', 'lon', payload -> 'lon', 'is_chain', payload -> 'tags' ? 'brand')
            as match_keys
)

select
    jsonb_build_object(
        'prior_osm_identities', array(
            select
                jsonb_build_object(
                    'osm_type', split_part(identity_ref, '/', 1), 'osm_id', split_part(identity_ref, '/', 2)::bigint
                )
            from unnest(identities) as identity_ref
        ),
        'normalized_business_identity', match_keys,
        'last_known_name', record ->> 'name',
        'last_known_domain', match_keys #> '{site_keys,0}',
        'last_known_phone', record ->> 'phone',
        'last_known_address', record ->> 'address',
        'last_known_lat', match_keys -> 'lat',
        'last_known_lon', match_keys -> 'lon',
        'last_known_country', match_keys -> 'country',
        'source_payload_hash', md5(coalesce(payload, '{}')::text)
    )
from identified
