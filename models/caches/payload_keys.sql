{{ config(indexes=[{'columns': ['payload_key'], 'unique': true}]) }}

with versions as not materialized (
    select * from {{ ref('object_versions') }} as versions
    where
        versions.is_first_with_key
        {% if is_incremental() %}
            and not exists (select from {{ this }} as cached where cached.payload_key = versions.payload_key)
        {% endif %}
),

localities as materialized (
    select wanted.*, stored.surroundings, {{ function('locality') }}(stored.surroundings, wanted.country) as locality
    from (select distinct surroundings_hash, coalesce(country, '') as country from versions) as wanted
    inner join {{ source('raw', 'osm_surroundings') }} as stored using (surroundings_hash)
),

described as materialized (
    select
        versions.payload_key,
        versions.country,
        versions.surroundings_hash,
        stored.tags,
        {{ function('source_values') }}(stored.tags, versions.country) as source_fields
    from versions
    inner join {{ source('ledger', 'osm_tags') }} as stored using (tags_hash)
),

-- To a profile that demands a site, `website=none` is none.
payloads as not materialized (
    select
        payload_key,
        tags
        {%- for field in ['website', 'phone', 'email'] %}
        - case when source_fields ->> '{{ field }}' = '' then array{{ all_field_tags(field) }} else '{}' end
        {%- endfor %} as tags
    from described
),

-- Every profile, in use or not, so that choosing or retiring one never changes what was a business.
conditions as not materialized (
    select * from {{ ref('profile_conditions') }}
),

matches as (
    {{ rule_matches('payloads', 'conditions', ['payload_key']) }}
),

-- An exclusion outranks a review, and a review an inclusion.
deciding_rules as (
    select distinct on (payload_key, profile_id)
        payload_key,
        profile_id,
        effect,
        rule_id,
        tag_key || '=' || tag_value as tag,
        first_value(case when has_taxonomy then rule_id end) over (
            partition by payload_key, profile_id order by not has_taxonomy, priority, is_wildcard, rule_id collate "C"
        ) as taken_by
    from matches
    order by
        payload_key, profile_id, array_position(array['exclude', 'review', 'include'], effect),
        priority, is_wildcard, rule_id collate "C"
),

profiles as (
    select
        payload_key,
        jsonb_object_agg(profile_id, array[effect, rule_id, tag, taken_by]) as profile_rules,
        bool_or(taken_by is not null) as is_taken
    from deciding_rules
    group by payload_key
),

listed as (
    select
        described.*,
        localities.surroundings,
        localities.locality,
        nullif({{ function('street_address') }}(tags), '') as street_address,
        {{ every_field_tag('tags', 'website') }} as websites,
        {{ every_field_tag('tags', 'phone') }} as phones,
        {{ function('tagged_name_keys') }}(tags, false) collate "C" as name_keys
    from described
    left join localities
        on
            described.surroundings_hash = localities.surroundings_hash
            and coalesce(described.country, '') = localities.country
    {{ computed_once() }}
),

keyed as materialized (
    select
        payload_key,
        {{ function('business_category') }}(tags) is not null as has_business_key,
        {{ function('business_trade') }}(tags) is not null as has_trade,
        tags ?| {{ date_tags() }} as has_dates,
        -- A list of brands is what an independent shop sells.
        tags ?| array['brand', 'brand:wikidata', 'branch'] and (tags ->> 'brand' like '%;%') is not true as has_brand,
        tags ? 'building' as is_building,
        {{ function('lifecycle') }}(tags, null) as lifecycle,
        {{ match_keys(
            "source_fields ->> 'name'", 'websites', 'phones', 'street_address',
            "nullif(source_fields ->> 'city', '')", "nullif(source_fields ->> 'postcode', '')",
            function('compared_category') ~ '(tags)', 'country'
        ) }},
        name_keys,
        {{ function('tagged_name_keys') }}(tags, true) collate "C" as old_name_keys,
        {{ function('loose_name_keys') }}(name_keys) collate "C" as loose_name_keys,
        {{ function('why_no_business') }}(tags, country, source_fields, surroundings) as why_no_business,
        case
            when surroundings is not null
                then {{ function('placed_values') }}(tags, source_fields, surroundings, locality)
        end as placed_values,
        {%- for field in source_value_fields() %}
        source_fields ->> '{{ field }}' as {{ field }}{{ ',' if not loop.last }}
        {%- endfor %}
    from listed
)

select
    keyed.*,
    profiles.profile_rules,
    keyed.name <> '' and (keyed.has_business_key or profiles.is_taken is true) as is_named_trade
from keyed
left join profiles using (payload_key)
