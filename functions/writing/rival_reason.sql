{%- set keys -%}
    osm_ref text, name_key text, site_keys text[], phone_keys text[], address_key text,
    city_key text, postcode_key text, country text, lat float8, lon float8
{%- endset -%}

-- It errs toward "the same": a create that is skipped comes back in the next plan, which looks closer.
with compared as (
    select
        ours.osm_ref = theirs.osm_ref as is_same_object,
        {{ function('names_compatible') }}(ours.name_key, theirs.name_key) as has_same_name,
        ours.site_keys && theirs.site_keys or ours.phone_keys && theirs.phone_keys as has_same_contact,
        ours.address_key = theirs.address_key as has_same_address,
        cardinality(ours.phone_keys) > 0 and cardinality(theirs.phone_keys) > 0
        and not ours.phone_keys && theirs.phone_keys as has_other_phone,
        ours.country <> theirs.country
        or ours.address_key <> theirs.address_key
        or (ours.city_key <> theirs.city_key and (ours.postcode_key = theirs.postcode_key) is not true)
        or {{ function('distance_m') }}(ours.lat, ours.lon, theirs.lat, theirs.lon) > 150 as is_elsewhere
    from jsonb_to_record(wanted) as ours ({{ keys }}), jsonb_to_record(other) as theirs ({{ keys }})
)

select
    coalesce(
        case when is_same_object then 'same_osm_object' end,
        {{ function('same_business') }}(wanted, other, is_chain, false),
        case
            when not has_same_name then null
            when is_chain and (is_elsewhere or has_other_phone) then null
            when has_same_contact then 'same_name_and_contact'
            when is_elsewhere then null
            when has_same_address then 'same_name_and_address'
            when is_chain is not true then 'same_name'
        end
    )
from compared
