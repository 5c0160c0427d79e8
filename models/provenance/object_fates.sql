with states as (
    select
        mappings.noco_record_id,
        mappings.osm_type,
        mappings.osm_id,
        objects.first_seen_at,
        objects.business_seen_at,
        case
            when not objects.is_live then 'absent'
            when objects.is_business then 'business'
            when objects.is_closed then 'closed'
            -- The old scraper took nameless objects too. One that has lost its name may be anyone's now.
            when {{ function('business_category') }}(objects.tags) is not null
                then case when baselines.evidence ->> 'business_name' is null then 'business' else 'unnamed' end
            when objects.business_tags is not null then 'stripped'
            -- No extract showed it as a business, so the row tells whether a tag has gone. `building=hotel` only says
            -- what the house was built as.
            when baselines.field_values ->> 'category' <> '' and not exists (
                select 1 from jsonb_each_text(objects.tags) as tags
                where tags.value = baselines.field_values ->> 'category' and not starts_with(tags.key, 'building')
            ) then 'stripped'
            else 'unknown_kind'
        end as object_state
    from {{ ref('lead_mappings') }} as mappings
    inner join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
    inner join {{ ref('lead_baselines') }} as baselines using (noco_record_id)
    inner join {{ ref('region_leads') }} as leads using (noco_record_id)
    where leads.is_osm_source
),

stripped as (
    select
        states.noco_record_id,
        states.first_seen_at,
        greatest(states.business_seen_at, (
            select max(coalesce(spans.last_seen_at, 'infinity'))
            from {{ source('raw', 'osm_object') }} as spans
            where
                spans.osm_id = states.osm_id and spans.osm_type = states.osm_type
                and spans.region_id = {{ this_region() }}
                and {{ function('business_category') }}(spans.tags) is not null
        )) as last_business_at
    from states
    where states.object_state = 'stripped'
),

-- Lost tags need the same count and wait as an absence, since a mapper may put them back.
stripped_for_long as (
    select stripped.noco_record_id
    from stripped
    cross join {{ source('raw', 'setting') }} as settings
    cross join lateral (
        select array_agg(snapshots.data_time) as data_times, max(snapshots.data_time) as newest_at
        from {{ ref('stg_osm_snapshots') }} as snapshots
        where
            not snapshots.is_misdated and snapshots.region_id = {{ this_region() }}
            and snapshots.data_time >= stripped.first_seen_at
            and snapshots.data_time > coalesce(stripped.last_business_at, '-infinity')
    ) as without_tags
    where
        {{ function('count_absences') }}(without_tags.data_times) >= settings.min_missing_snapshots
        and without_tags.newest_at >= coalesce(stripped.last_business_at, stripped.first_seen_at)
        + make_interval(days => settings.min_missing_days)
)

select noco_record_id, states.object_state, stripped_for_long.noco_record_id is not null as is_stripped_for_long
from states
left join stripped_for_long using (noco_record_id)
