{{ config(pre_hook=prefer_hash_joins()) }}

with objects as not materialized (
    select * from {{ ref('region_objects') }}
),

mappings as not materialized (
    select * from {{ ref('lead_mappings') }}
),

leads as not materialized (
    select * from {{ ref('region_leads') }}
),

-- Businesses are compared as if the region had no area, so that a twin or a successor beyond its edge is seen.
wanted as (
    select osm_type, osm_id from {{ ref('wanted_objects') }}
    union all
    select distinct osm_type, osm_id from {{ ref('profile_eligibility') }} as eligibility
    inner join objects using (osm_type, osm_id)
    where objects.is_live and eligibility.rule_evidence_json ->> 'state_inside' = 'active'
),

known as (
    select
        case when objects.is_live_business then 'mapped' else 'ended' end as standing,
        mappings.noco_record_id,
        null::bigint as tombstone_id,
        objects.osm_type,
        objects.osm_id,
        objects.is_chain,
        objects.country,
        {{ key_columns('objects') }},
        objects.name_keys || objects.loose_name_keys as name_keys,
        objects.old_name_keys,
        objects.outline_m,
        objects.lat,
        objects.lon
    from mappings
    inner join objects using (osm_type, osm_id)
    where objects.was_business

    union all

    -- The row may know more than its object: an enriched site, or the business that a stripped object was.
    select
        case when objects.is_live_business then 'mapped' else 'ended' end as standing,
        mappings.noco_record_id,
        null as tombstone_id,
        objects.osm_type,
        objects.osm_id,
        objects.is_chain,
        leads.country,
        {{ key_columns('leads') }},
        array[leads.name_key] as name_keys,
        null as old_name_keys,
        objects.outline_m,
        objects.lat,
        objects.lon
    from mappings
    inner join objects using (osm_type, osm_id)
    inner join leads using (noco_record_id)
    where not objects.was_business or ({{ key_columns('leads') }}) is distinct from ({{ key_columns('objects') }})

    union all

    -- A neighbouring region's lead, whose business this region may hold under another id.
    select
        'mapped' as standing,
        leads.noco_record_id,
        null as tombstone_id,
        elsewhere.osm_type,
        elsewhere.osm_id,
        coalesce(recorded.source_payload_json -> 'tags' ? 'brand', false) as is_chain,
        leads.country,
        {{ key_columns('leads') }},
        array[leads.name_key] as name_keys,
        null as old_name_keys,
        null as outline_m,
        (recorded.source_payload_json ->> 'lat')::float8 as lat,
        (recorded.source_payload_json ->> 'lon')::float8 as lon
    from leads
    inner join {{ ref('stg_mappings') }} as elsewhere using (mapping_id)
    left join {{ source('ledger', 'osm_source_object') }} as recorded
        on elsewhere.osm_type = recorded.osm_type and elsewhere.osm_id = recorded.osm_id
    where leads.belongs_elsewhere

    union all

    -- A row that waits for a person is a lead all the same, and its business must not get another.
    select
        'contested' as standing,
        leads.noco_record_id,
        null as tombstone_id,
        objects.osm_type,
        objects.osm_id,
        objects.is_chain,
        leads.country,
        {{ key_columns('leads') }},
        leads.name_key || objects.name_keys || objects.loose_name_keys as name_keys,
        objects.old_name_keys,
        objects.outline_m,
        objects.lat,
        objects.lon
    from {{ ref('proposed_adoptions') }} as proposed
    inner join objects using (osm_type, osm_id)
    inner join leads using (noco_record_id)
    where (proposed.collisions <> '{}' or proposed.is_remap) and proposed.mapped_record_id is null

    union all

    select
        'tombstone' as standing,
        tombstones.previous_noco_record_id as noco_record_id,
        tombstones.id as tombstone_id,
        null as osm_type,
        null as osm_id,
        coalesce(buried.is_chain, false) as is_chain,
        buried.country,
        {{ key_columns('buried') }},
        array[buried.name_key] as name_keys,
        null as old_name_keys,
        null as outline_m,
        buried.lat,
        buried.lon
    from {{ source('ledger', 'osm_lead_tombstone') }} as tombstones
    cross join lateral jsonb_to_record({{ function('tombstone_keys') }}(
        tombstones.normalized_business_identity,
        tombstones.last_known_name, tombstones.last_known_phone, tombstones.last_known_address
    )) as buried (
        is_chain boolean, country text, name_key text, site_keys text[], phone_keys text[], address_key text,
        city_key text, postcode_key text, category_group text, lat float8, lon float8
    )
    where tombstones.superseded_at is null

    union all

    -- Its object may lie in another region, or carry another business by now.
    select distinct
        'rejected' as standing,
        null::bigint as noco_record_id,
        null::bigint as tombstone_id,
        rejections.osm_type::text,
        rejections.osm_id,
        coalesce(rejections.evidence_json -> 'is_chain' = 'true', false) as is_chain,
        declined.country,
        {{ key_columns('declined') }},
        array[declined.name_key] as name_keys,
        null::text[] as old_name_keys,
        null::integer as outline_m,
        declined.lat,
        declined.lon
    from {{ source('ledger', 'rejection') }} as rejections
    cross join lateral jsonb_to_record(rejections.evidence_json -> 'keys') as declined (
        country text, name_key text, site_keys text[], phone_keys text[], address_key text,
        city_key text, postcode_key text, category_group text, lat float8, lon float8
    )
    where rejections.kind = 'create' and not exists (
        select 1 from {{ ref('stg_mappings') }} as taken
        where taken.active and (taken.osm_type, taken.osm_id) = (rejections.osm_type, rejections.osm_id)
    )

    union all

    select
        case when wanted.osm_id is null then 'leadless' else 'wanted' end as standing,
        null as noco_record_id,
        null as tombstone_id,
        objects.osm_type,
        objects.osm_id,
        objects.is_chain,
        objects.country,
        {{ key_columns('objects') }},
        objects.name_keys || objects.loose_name_keys as name_keys,
        objects.old_name_keys,
        objects.outline_m,
        objects.lat,
        objects.lon
    from objects
    left join wanted using (osm_type, osm_id)
    where (wanted.osm_id is not null or (objects.was_business and not objects.is_live_business)) and not exists (
        select 1 from mappings where (mappings.osm_type, mappings.osm_id) = (objects.osm_type, objects.osm_id)
    )
)

select
    {{ token_hash("concat_ws(' ', standing, noco_record_id, tombstone_id, osm_type, osm_id)") }} as known_id,
    *
from known
where name_key is not null
