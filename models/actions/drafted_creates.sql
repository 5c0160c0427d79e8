{{ config(pre_hook=prefer_hash_joins()) }}

with objects as not materialized (
    select * from {{ ref('object_payloads') }}
),

-- Of a business mapped twice, the object that says most becomes the lead.
twins as (
    select distinct pairs.osm_type, pairs.osm_id
    from {{ ref('business_pairs') }} as pairs
    inner join objects as this using (osm_type, osm_id)
    inner join objects as other on pairs.known_osm_type = other.osm_type and pairs.known_osm_id = other.osm_id
    where pairs.standing = 'wanted' and other.lat is not null and {{ twin_order('other') }} < {{ twin_order('this') }}
),

-- A decision on one of them reaches the create, even after the plan is frozen.
other_objects as (
    select osm_type, osm_id, jsonb_build_object('twins', jsonb_agg(distinct twin collate "C")) as evidence_json
    from {{ ref('business_pairs') }}
    cross join lateral (select {{ osm_ref('known_osm_type', 'known_osm_id') }} as twin) as named
    where standing in ('wanted', 'leadless', 'rejected')
    group by osm_type, osm_id
),

contested as (
    select osm_type, osm_id from {{ ref('business_pairs') }}
    where standing = 'contested'
    union
    -- A row that may be one of two twins holds the other as well.
    select pairs.osm_type, pairs.osm_id
    from {{ ref('business_pairs') }} as pairs
    inner join {{ ref('candidates') }} as asked
        on pairs.known_osm_type = asked.osm_type and pairs.known_osm_id = asked.osm_id
    where pairs.standing = 'wanted' and asked.kind = 'match' and asked.holds_create
),

questioned as (
    select osm_type, osm_id, array_agg(distinct {{ words('open_question', 'kinds.named') }}) as holds
    from {{ ref('candidates') }}
    cross join {{ function('in_words') }}('kind_' || kind, null) as kinds (named)
    where holds_create and kind <> 'reused_id'
    group by osm_type, osm_id
),

parted as (
    select
        osm_type,
        osm_id,
        array_agg({{ words('once_followed', 'noco_record_id', 'ended_reason') }} order by noco_record_id) as reasons
    from {{ ref('barred_pairs') }}
    where ended_reason is not null
    group by osm_type, osm_id
),

-- A saved filter knows a country as the table spells it. Our own rows are no habit.
written_countries as materialized (
    select
        leads.country as iso2,
        leads.is_osm_source,
        table_rows.country,
        table_rows.country_name,
        table_rows.country_code,
        count(*) as leads
    from {{ ref('region_leads') }} as leads
    inner join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
    where not exists (
        select from {{ ref('stg_mappings') }} as ours
        where ours.noco_record_id = leads.noco_record_id and ours.adoption_rule = 'created'
    )
    group by leads.country, leads.is_osm_source, table_rows.country, table_rows.country_name, table_rows.country_code
),

counted_spellings as (
    select iso2, field, spelling, is_osm_source, sum(leads) as leads
    from written_countries
    cross join lateral (
        values ('country', country), ('country_name', country_name), ('country_code', country_code)
    ) as spelt (field, spelling)
    -- "Bavaria, Germany" names less than the country.
    where {{ function('country_code') }}(spelling) = iso2 and spelling not like '%, %'
    group by iso2, field, is_osm_source, spelling
),

habits as materialized (
    -- Of the values for one key, the last stays.
    select iso2, jsonb_object_agg(field, spelling order by is_osm_source, leads, spelling collate "C") as spellings
    from counted_spellings
    group by iso2
),

drafts as (
    select
        wanted.osm_type,
        wanted.osm_id,
        wanted.profile_id,
        coalesce(
            questioned.holds,
            case when mappings.noco_record_id is not null then array[{{ words('lead_is_gone') }}] end,
            case when contested.osm_id is not null then array[{{ words('row_waits') }}] end,
            '{}'
        )
        || case when objects.lat is null then array[{{ words('no_position') }}] end
        || case when twins.osm_id is not null then array[{{ words('mapped_twice') }}] end as holds,
        jsonb_build_object(
            {%- for field in source_value_fields() if field != 'category' %}
            '{{ field }}', coalesce(objects.placed_values -> '{{ field }}' ->> 'value', objects.{{ field }}, ''),
            {%- endfor %}
            'category', coalesce(nullif(objects.category, ''), objects.tags ->> wanted.tag_key, ''),
            'query_name', coalesce(wanted.query_name, ''),
            'query_display_name', coalesce(wanted.query_display_name, ''),
            'selector_id', coalesce(wanted.selector_id, ''),
            'industry_slug', coalesce(wanted.industry_slug, ''),
            'source', 'OSM',
            'country', coalesce(objects.country, ''),
            'country_name', coalesce(countries.english_name, ''),
            'country_code', coalesce(lower(objects.country collate "C"), ''),
            'osm_type', wanted.osm_type,
            'osm_id', wanted.osm_id::text,
            'osm_url', {{ osm_url('wanted.osm_type', 'wanted.osm_id') }},
            'all_subcategories', ''
        ) as fields,
        -- No part of the fingerprint: an approval holds however the country is spelt.
        jsonb_build_object('country', coalesce(countries.english_name, ''))
        || coalesce(habits.spellings, '{}') as spellings,
        objects.tags,
        jsonb_build_object(
            'name', objects.name,
            'payload', {{ payload_of('objects') }},
            'snapshot_id', objects.payload_snapshot_id,
            'keys', {{ key_object('objects') }},
            'is_chain', objects.is_chain,
            'profile', wanted.profile_id
        ) || coalesce(other_objects.evidence_json, '{}')
        || {{ origins_of('objects.placed_values') }} as evidence_json
    from {{ ref('wanted_objects') }} as wanted
    inner join objects using (osm_type, osm_id)
    left join {{ ref('lead_mappings') }} as mappings using (osm_type, osm_id)
    left join questioned using (osm_type, osm_id)
    left join twins using (osm_type, osm_id)
    left join other_objects using (osm_type, osm_id)
    left join contested using (osm_type, osm_id)
    left join {{ ref('countries') }} as countries on objects.country = countries.iso2
    left join habits on objects.country = habits.iso2
    where objects.is_live_business and mappings.has_lead is not true and {{ cleanup_profile() }} is null
)

select
    'create' as kind,
    null::bigint as noco_record_id,
    osm_type,
    osm_id,
    '{}'::jsonb as values_before,
    (fields || spellings || {{ sync_stamps() }} || jsonb_build_object(
        'raw_tags_json', tags::text,
        'source_bbox_json', {{ region_box() }}::text,
        'lead_created_at', {{ sync_time() }},
        -- The run's id, which a plan fills in when it is frozen.
        'job_id', null
    )) - {{ unwritable_fields() }} as values_after,
    array[{{ words('new_business', 'profile_id') }}] || parted.reasons || array(
        select {{ words('placed', 'key', "split_part(value, ',', 1)") }}
        from jsonb_each_text(evidence_json -> 'origins')
        where key <> all({{ unwritable_fields() }}::text[])
    ) as reasons,
    evidence_json,
    md5('create' || fields::text) as fingerprint,
    holds
from drafts
left join parted using (osm_type, osm_id)
