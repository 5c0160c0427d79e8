with buried as (
    select
        coalesce(nullif(btrim(last_name), ''), stored ->> 'name_key') as name,
        array_to_string({{ keys_in('stored', 'site_keys') }}, ' ') as website,
        stored ->> 'city_key' as city,
        stored ->> 'postcode_key' as postcode,
        stored ->> 'country' as country
),

keyed as (
    select {{ match_keys(
        'name', 'website', 'last_phone', 'last_address', 'city', 'postcode', 'null::text', 'country'
    ) }}
    from buried
)

select stored || jsonb_strip_nulls(to_jsonb(keyed)) from keyed
