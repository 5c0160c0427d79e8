{{ config(pre_hook=prefer_hash_joins()) }}

with differing as (
    select
        mappings.noco_record_id,
        mappings.osm_type,
        mappings.osm_id,
        objects.is_live_business,
        objects.name_key,
        objects.old_name_keys,
        leads.name_key as lead_name_key,
        leads.site_keys && objects.site_keys or leads.phone_keys && objects.phone_keys as keeps_contact,
        objects.tags,
        objects.country,
        objects.is_live and not objects.is_closed as is_open,
        baselines.evidence ->> 'business_name' as known_name,
        baselines.field_values ->> 'category' as known_category,
        {{ function('json_object_of') }}(baselines.field_values ->> 'raw_tags_json') as known_tags,
        {{ function('business_trade') }}(objects.tags) as category,
        objects.was_business and baselines.evidence ->> 'business_name' <> objects.name
            as has_other_name
    from {{ ref('lead_mappings') }} as mappings
    inner join {{ ref('lead_baselines') }} as baselines using (noco_record_id)
    inner join {{ ref('region_leads') }} as leads using (noco_record_id)
    inner join {{ ref('object_payloads') }} as objects
        on mappings.osm_type = objects.osm_type and mappings.osm_id = objects.osm_id
    where
        baselines.evidence ->> 'business_name' <> objects.name
        or nullif(baselines.field_values ->> 'category', '') <> {{ function('business_trade') }}(objects.tags)
),

compared as (
    select
        *,
        (
            has_other_name
            and not {{ function('names_compatible') }}({{ function('name_key') }}(known_name), name_key)
            and not {{ function('names_compatible') }}(lead_name_key, name_key)
            -- The new name was one of its names before.
            and not {{ function('share_a_name') }}(
                array[name_key], {{ function('tagged_name_keys') }}(known_tags, false)
            )
            -- Or the old one became another of them. A name tag that a mapper merely left behind does not count.
            and not {{ function('share_a_name') }}(
                array[{{ function('name_key') }}(known_name)],
                {{ function('tagged_name_keys') }}((
                    select jsonb_object_agg(key, value) from jsonb_each(tags)
                    where (known_tags -> key is distinct from value)
                ), false)
            )
        ) is true as is_renamed,
        -- Mappers put a former tenant into `old_name` too, so this only suggests a rebrand.
        {{ function('share_a_name') }}(array[{{ function('name_key') }}(known_name)], old_name_keys) as has_old_name,
        (
            is_open and nullif(known_category, '') <> category
            and known_category <> all({{ function('business_categories') }}(tags))
            and case
                -- With no name to go by, any other trade is another business.
                when not is_live_business then true
                -- A hotel that gives up its restaurant is still the hotel.
                when
                    {{ function('business_categories') }}(known_tags)
                    && {{ function('business_categories') }}(tags)
                    then false
                else {{ function('categories_conflict') }}(
                    {{ function('category_group') }}(known_category), {{ function('category_group') }}(category)
                )
            end
        ) is true as has_other_trade
    from differing
)

select
    noco_record_id,
    osm_type,
    osm_id,
    is_live_business or has_other_trade as is_in_use,
    case
        when not (is_renamed and is_live_business) then 'new_trade'
        when has_old_name then 'new_name_keeps_old'
        else 'new_name'
    end as reason,
    (has_old_name and keeps_contact and not has_other_trade) is true as is_rebrand,
    jsonb_build_object(
        'known_name', known_name,
        'object', {{ shown_values('today', is_lead=false) }},
        'compared', array[{{ function('name_key') }}(known_name), name_key]
        || case when not (is_renamed and is_live_business) then array[known_category, compared.category] end
    ) as details
from compared
cross join {{ todays_values('tags', 'country') }} as today
where is_renamed or has_other_trade
