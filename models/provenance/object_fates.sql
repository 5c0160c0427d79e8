{%- set contact_tags = all_field_tags('phone') + all_field_tags('website') + all_field_tags('email') -%}
{%- set non_trades = seed_lookup('non_trades', 'tag_value', joined=listed_in('tag_values', 'tag_value')) -%}
{%- set business_keys = 'array[' ~ business_key_literals() | join(', ') ~ ']' -%}
with mapped as not materialized (
    select
        noco_record_id,
        objects.*,
        baselines.evidence ->> 'business_name' as known_name,
        nullif(baselines.field_values ->> 'category', '') as known_category,
        coalesce(baselines.evidence #>> '{proofs,business_status}' = 'refresh', false) as has_our_status,
        case
            when not objects.is_closed then false
            when objects.lifecycle ->> 'evidence' <> 'disused trade' then true
            -- A tag that was there while this business traded is an earlier tenant's.
            else (
                {{ function('former_trades') }}(objects.tags) <@ {{ function('former_trades') }}(objects.business_tags)
                and not objects.tags ?| {{ business_keys }}
                and objects.lifecycle ->> 'tag' not like '%=' || objects.category
            ) is not true
        end as says_closed
    from {{ ref('lead_mappings') }}
    inner join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
    inner join {{ ref('lead_baselines') }} as baselines using (noco_record_id)
),

-- The few objects whose tags have to be held against what the lead knows.
changed as materialized (
    select
        *,
        {{ function('business_name') }}(tags) as name_today,
        tags::text ~* '"(brand|name(:[a-z]{2,3})?)": ' as has_a_name,
        {{ function('business_category') }}(tags) as category_today,
        not {{ non_trades }} ? known_category as had_trade,
        -- `building=hotel` only says what the house was built as.
        known_category <> all({{ function('business_categories') }}(tags) || array(
            select tag.value from jsonb_each_text(mapped.tags) as tag
            where tag.key <> 'building' and tag.key not like '%:%'
        )) as lost_category
    from mapped
    where is_live and not says_closed and (not is_business or known_category <> category)
),

changes as (
    select
        *,
        case
            when
                name_today is null and {{ function('share_a_name') }}(
                    array[{{ function('name_key') }}(known_name)], {{ function('tagged_name_keys') }}(tags, true)
                )
                then 'name_given_up'
            when
                case
                    when has_trade then false
                    -- A garden or a pool is left, of a business that an extract or the row shows to have been more.
                    when category_today is not null
                        then {{ function('business_trade') }}(business_tags) is not null
                            or lost_category and had_trade
                    else not is_business and (business_tags is not null or lost_category)
                end
                then case when has_a_name then 'tradeless' else 'stripped' end
            -- Two trades that we know are for `reused_ids` to compare. One kind of shop often becomes another.
            when
                is_business and lost_category and had_trade
                and {{ function('category_group') }}(known_category) is not null
                and {{ function('category_group') }}(category_today) is null
                and (
                    not tags ?| array['shop', 'office', 'craft', 'healthcare']
                    or {{ function('former_trades') }}(tags) is not null
                )
                then 'other_use'
            when is_business then 'business'
            when category_today is null then 'unknown_kind'
            -- The old scraper took nameless objects too. One that has lost its name may be anyone's now.
            when known_name is null then 'business'
            else 'unnamed'
        end as object_state
    from changed
),

-- What is lost may be put back, so it needs the same count and wait as an absence.
losses as (
    select
        changes.noco_record_id,
        earlier.said_ended,
        {{ function('count_absences') }}(since.data_times) >= settings.min_missing_snapshots
        and since.newest_at >= coalesce(earlier.had_it_at, changes.first_seen_at)
        + make_interval(days => settings.min_missing_days) as is_lasting
    from changes
    cross join {{ source('raw', 'setting') }} as settings
    cross join lateral (
        select
            greatest(
                case when not changes.is_business then changes.business_seen_at end,
                max(coalesce(spans.last_seen_at, 'infinity')) filter (
                    where {{ function('business_category') }}(spans.tags) <> coalesce(changes.category_today, '')
                    or not changes.has_a_name and {{ function('business_name') }}(spans.tags) is not null
                )
            ) as had_it_at,
            bool_or(
                spans.last_seen_at > coalesce(changes.business_seen_at, '-infinity')
                and {{ function('lifecycle') }}(spans.tags, spans.last_seen_at) ->> 'state' = 'ended'
            ) as said_ended
        from {{ source('raw', 'osm_object') }} as spans
        where
            spans.osm_id = changes.osm_id and spans.osm_type = changes.osm_type
            and spans.region_id = {{ this_region() }}
    ) as earlier
    cross join lateral (
        select array_agg(snapshots.data_time) as data_times, max(snapshots.data_time) as newest_at
        from {{ ref('stg_osm_snapshots') }} as snapshots
        where
            not snapshots.is_misdated and snapshots.region_id = {{ this_region() }}
            and snapshots.data_time >= changes.first_seen_at
            and snapshots.data_time > coalesce(earlier.had_it_at, '-infinity')
    ) as since
    where changes.object_state in ('stripped', 'tradeless')
),

states as (
    select
        noco_record_id,
        mapped.osm_type,
        mapped.osm_id,
        mapped.lifecycle,
        mapped.has_our_status,
        changes.known_category,
        changes.category_today,
        changes.tags ?| array{{ contact_tags }} as has_contact,
        losses.is_lasting,
        losses.said_ended,
        case
            when not mapped.is_live then 'absent'
            when mapped.says_closed then 'closed'
            when changes.object_state = 'tradeless' and mapped.lifecycle ->> 'state' = 'paused' then 'paused'
            else coalesce(changes.object_state, 'business')
        end as object_state
    from mapped
    left join changes using (noco_record_id)
    left join losses using (noco_record_id)
),

doubted as (
    select
        *,
        case
            when object_state = 'absent' then null
            when lifecycle ->> 'state' = 'unclear' then 'tags_disagree'
            when object_state = 'other_use' then 'trade_replaced'
            when object_state = 'tradeless' and is_lasting then 'trade_lost'
            when object_state = 'stripped' and is_lasting and lifecycle ? 'pause' then 'something_to_open'
            when object_state = 'name_given_up' and (has_contact or lifecycle ? 'pause') then 'name_now_former'
        end as doubt
    from states
)

select
    noco_record_id,
    osm_type,
    osm_id,
    object_state,
    doubt,
    '`' || translate(case doubt
        when 'tags_disagree' then concat_ws(', but ', lifecycle ->> 'tag', lifecycle ->> 'against')
        when 'trade_replaced' then known_category || ' → ' || category_today
    end, '`', '''') || '`' as doubted_tags,
    -- Stored answers are recognised by these texts, which nobody reads. Rewording one asks its questions again.
    case doubt
        when 'trade_replaced' then 'the ' || known_category || ' is now tagged as ' || category_today
        when 'trade_lost' then 'the object has lost its trade, but keeps a name'
        when 'something_to_open' then 'the object has lost name and trade, but something is to open there'
        when 'name_now_former' then 'its name has become the old_name, but other tags remain'
    end as doubt_key,
    case
        when doubt is not null then null
        when object_state = 'closed' then lifecycle ->> 'evidence'
        when object_state = 'name_given_up' then 'former name'
        when object_state = 'stripped' and is_lasting then 'no name and no trade'
    end as closure,
    case when object_state = 'closed' or lifecycle ->> 'state' = 'unclear' then lifecycle ->> 'tag' end as closing_tag,
    has_our_status,
    object_state = 'business'
    or object_state in ('tradeless', 'paused') and (said_ended or lifecycle ->> 'state' = 'unclear') is not true
        as looks_alive
from doubted
