select value = '' or exists (
    select 1
    from unnest(identities) as identity_ref
    where
        case field
            when 'osm_type' then {{ function('osm_type_of') }}(value) = split_part(identity_ref, '/', 1)
            when 'osm_id' then {{ function('osm_id_of') }}(value)::text = split_part(identity_ref, '/', 2)
            when 'osm_url'
                then
                    value = 'https://www.openstreetmap.org/' || identity_ref
                    or {{ function('osm_ref_of_url') }}(value) = identity_ref
        end
)
