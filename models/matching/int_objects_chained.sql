{{ config(indexes=[{'columns': ['osm_id', 'osm_type'], 'unique': true}]) }}
{{ kept(['osm_type', 'osm_id'], rebuilt_by=['int_objects_normalized']) }}

with contacts as (
    select
        osm_type,
        osm_id,
        count(*) filter (where is_live_business) over (partition by contact)
        + (not is_live_business)::integer as businesses
    from {{ ref('int_objects_normalized') }}
    cross join unnest(site_keys || phone_keys) as contact
)

-- Two objects with one site may be one business mapped twice. Three are a chain.
select distinct osm_type, osm_id from contacts
where businesses >= 3
