{{ config(pre_hook=prefer_hash_joins()) }}
{%- set text_fields = source_value_fields() | reject('in', ['website', 'email', 'phone']) | list %}

with extracts as (
    select
        data_time,
        -- The first extract finds all that ended before it.
        greatest(1, coalesce(extract(day from data_time - lag(data_time) over (order by data_time)) / 30, 24)) as months
    from {{ ref('stg_osm_snapshots') }}
    where region_id = {{ this_region() }}
),

objects as not materialized (
    select * from {{ ref('region_objects') }}
),

first_payloads as (
    select osm_type, osm_id, payload_key from {{ ref('object_versions') }}
    where region_id = {{ this_region() }} and first_seen_at <= (select min(extracts.data_time) from extracts)
),

-- All that OSM offers, also where a field is claimed or a person has rejected it: the others are no better for that.
offers as materialized (
    select
        'refresh' as kind,
        osm_type,
        osm_id,
        record,
        record as held,
        offered,
        {{ function('json_object_of') }}(record ->> 'raw_tags_json') as known_tags
    from {{ ref('lead_assessments') }}
    where offered <> '{}'
    union all
    select
        'create' as kind,
        osm_type,
        osm_id,
        creates.values_after as record,
        to_jsonb(was) as held,
        creates.values_after as offered,
        -- Anyone can type an operator into new objects, and a chain's have a brand.
        (creates.evidence_json #> '{payload,tags}') - 'operator' as known_tags
    from {{ ref('drafted_creates') }} as creates
    inner join objects using (osm_type, osm_id)
    left join first_payloads using (osm_type, osm_id)
    left join {{ ref('payload_keys') }} as was on first_payloads.payload_key = was.payload_key
    where first_payloads.payload_key is distinct from objects.payload_key
    union all
    -- A contact that comes in by twos, month after month, adds up.
    select
        'written' as kind,
        osm_type::text,
        osm_id,
        coalesce(evidence_json -> 'record', values_after) as record,
        values_before as held,
        values_after as offered,
        coalesce(evidence_json #> '{payload,tags}', '{}') as known_tags
    from {{ source('ledger', 'unattended_write') }}
    where region_id = {{ this_region() }} and written_at > (
        select max(extracts.data_time) - interval '6 months' from extracts
    )
),

arrivals as materialized (
    select offers.*, field, {{ function('contact_owner') }}(key) as contact
    from offers
    cross join unnest(array['phone', 'website', 'email']) as field
    cross join unnest({{ function('new_contact_keys') }}(field, offered ->> field, held ->> field, record)) as key
    where offered ->> field <> ''
),

-- Businesses are related by what they shared before: a brand, an operator, a contact, or how their names begin.
ties as (
    select arrivals.osm_type, arrivals.osm_id, arrivals.contact, tie
    from arrivals
    cross join lateral (
        select coalesce(
            {{ function('name_core') }}({{ function('name_key') }}(record ->> 'name')), record ->> 'name', ''
        ) as core
    ) as named
    cross join unnest(
        array[
            case when named.core ~ '[0-9]' then named.core else split_part(named.core, ' ', 1) end,
            {{ function('name_key') }}(known_tags ->> 'brand'),
            {{ function('name_key') }}(known_tags ->> 'operator')
        ]
        || {{ function('contact_keys') }}('phone', held ->> 'phone', record)
        || {{ function('contact_keys') }}('website', held ->> 'website', record)
    ) as tie
    where tie is not null and arrivals.contact in (
        select counted.contact from arrivals as counted
        group by counted.contact
        having count(*) >= {{ var('least_unrelated') }}
    )
),

families as (
    select distinct on (contact, osm_type, osm_id) contact, tie
    from (select *, count(*) over (partition by contact, tie) as members from ties) as counted
    order by contact asc, osm_type asc, osm_id asc, members desc, tie collate "C" asc
),

-- A contact that a plan has found suspicious stays so, even once mappers have reverted most of its edit.
spread as materialized (
    select contact, max(unrelated) as unrelated
    from (
        select contact, count(distinct tie) as unrelated from families
        group by contact
        union all
        select contact, unrelated::bigint
        from (select distinct evidence_json -> 'spread' as found from {{ source('ledger', 'suspicion') }}) as earlier
        cross join jsonb_each_text(earlier.found) as known (contact, unrelated)
        where contact in (select arrivals.contact from arrivals)
    ) as counted
    group by contact
    having max(unrelated) >= {{ var('least_unrelated') }}
),

-- A hotel group's site, say, which the table knows already.
established as (
    select spread.contact
    from {{ ref('region_leads') }} as leads
    inner join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
    cross join unnest(leads.phone_keys || leads.site_keys || nullif(lower(table_rows.email), '')) as key
    inner join spread on spread.contact = {{ function('contact_owner') }}(key)
    where exists (select 1 from spread as any_spread)
    group by spread.contact, spread.unrelated
    having count(distinct noco_record_id) >= spread.unrelated
),

-- Closed leads count too, so that the rest stays suspicious while a part is written.
closures as (
    select
        mappings.osm_type,
        mappings.osm_id,
        (
            select min(extracts.data_time) from extracts
            where extracts.data_time > coalesce(objects.business_seen_at, '-infinity')
        ) as data_time
    from {{ ref('lead_mappings') }} as mappings
    inner join objects using (osm_type, osm_id)
    left join {{ ref('lead_assessments') }} as assessed using (noco_record_id)
    cross join {{ row_by_key(ref('stg_leads'), 'mappings') }} as leads
    where
        not objects.is_live_business and (assessed.decision is distinct from 'safe_to_delete')
        and coalesce(assessed.offered ->> 'business_status', leads.business_status) = 'CLOSED'
),

waves as (
    select
        data_time,
        count(closures.osm_id) as closed,
        extracts.months * greatest(
            {{ var('usual_monthly_closures') }} * (select count(*) from {{ ref('lead_mappings') }}),
            sum(count(closures.osm_id)) over earlier / sum(extracts.months) over earlier
        ) as usual
    from extracts
    left join closures using (data_time)
    group by data_time, extracts.months
    window earlier as (order by data_time rows between unbounded preceding and 1 preceding)
),

found as (
    select
        kind,
        osm_type,
        osm_id,
        'one new ' || field || ' on unrelated businesses' as suspicion,
        {{ words('spreading_contact', 'field', 'spread.unrelated') }} as reason,
        contact,
        spread.unrelated
    from arrivals
    inner join spread using (contact)
    where contact not in (select established.contact from established)
    union all
    select kind, osm_type, osm_id, 'a premium-rate number', {{ words('premium_rate', 'contact') }}, null, null
    from (
        select kind, osm_type, osm_id, contact from arrivals
        where field = 'phone'
        union all
        select 'create' as kind, osm_type, osm_id, unnest(objects.phone_keys) as contact
        from {{ ref('drafted_creates') }}
        inner join objects using (osm_type, osm_id)
    ) as numbers
    where {{ function('is_number_of_kind') }}('premium_rate', contact)
    union all
    select
        kind, osm_type, osm_id, 'junk in a name or another text', {{ words('gains_junk', 'field', 'junk') }}, null, null
    from offers
    cross join unnest({{ column_array(text_fields) }}) as field
    cross join {{ function('junk_gained') }}(
        coalesce(held ->> field, ''), offered ->> field, (kind, field) = ('refresh', 'name')
    ) as junk
    where offered ->> field <> '' and junk is not null
    union all
    select
        'refresh', osm_type, osm_id, 'far more closures than usual',
        {{ words('closure_wave', 'waves.closed', 'ceil(waves.usual)') }},
        null, null
    from closures
    inner join waves using (data_time)
    where waves.closed >= greatest({{ var('least_suspicious_closures') }}, 3 * waves.usual)
)

select
    kind,
    osm_type,
    osm_id,
    min(suspicion collate "C") as suspicion,
    array_agg(distinct {{ words('suspicious', 'reason') }} collate "C") as reasons,
    jsonb_object_agg(contact, unrelated) filter (where contact is not null) as spread
from found
where kind <> 'written'
group by kind, osm_type, osm_id
