{{ config(pre_hook=prefer_hash_joins()) }}

with mappings as not materialized (
    select * from {{ ref('lead_mappings') }}
),

leads as not materialized (
    select * from {{ ref('region_leads') }}
),

paired as (
    select
        pairs.*,
        taken.noco_record_id as mapped_record_id,
        coalesce(not leads.is_trashed, false) as has_lead,
        leads.is_osm_source and not leads.is_trashed and taken.noco_record_id is not null
        and (holders.is_osm_source and not holders.is_trashed) is not true as is_better_holder,
        row_number() over (
            partition by pairs.standing, pairs.noco_record_id
            order by pairs.score desc, pairs.distance_m asc, pairs.osm_type asc, pairs.osm_id asc
        ) as place,
        count(*) over (partition by pairs.osm_type, pairs.osm_id) as businesses_like_it,
        jsonb_strip_nulls(jsonb_build_object(
            'from_object', {{ osm_ref('pairs.known_osm_type', 'pairs.known_osm_id') }},
            'distance_m', pairs.distance_m,
            'mapped_record_id', taken.noco_record_id,
            'tombstone_id', pairs.tombstone_id
        )) as details
    from {{ ref('business_pairs') }} as pairs
    left join mappings as taken on pairs.osm_type = taken.osm_type and pairs.osm_id = taken.osm_id
    left join leads on pairs.noco_record_id = leads.noco_record_id
    left join leads as holders on taken.noco_record_id = holders.noco_record_id
    where pairs.standing in ('mapped', 'ended', 'tombstone')
),

-- Rows that someone deleted or trashed, by the object that they stood for.
removed as (
    select noco_record_id, osm_type, osm_id from mappings where not has_lead
    union
    select noco_record_id, osm_type, osm_id from leads
    where
        is_trashed and has_own_id and mapping_id is null
        -- On a server with a trash, our own deletions lie there too.
        and not exists (
            select 1 from {{ source('ledger', 'osm_lead_tombstone') }} as tombstones
            where tombstones.previous_noco_record_id = leads.noco_record_id
        )
    union
    select changes.noco_record_id, split_part(named, '/', 1) as osm_type, split_part(named, '/', 2)::bigint as osm_id
    from {{ source('ledger', 'lead_change') }} as changes
    cross join coalesce(
        {{ function('osm_ref_of_url') }}(changes.old_values ->> 'osm_url'),
        {{ function('osm_type_of') }}(changes.old_values ->> 'osm_type')
        || '/' || {{ function('osm_id_of') }}(changes.old_values ->> 'osm_id')
    ) as named
    where
        changes.origin = 'removed'
        and not exists (
            select 1 from {{ ref('stg_leads') }} as table_rows where table_rows.noco_record_id = changes.noco_record_id
        )
        and not exists (
            select 1 from {{ source('ledger', 'noco_lead_mapping') }} as mapped
            where mapped.noco_record_id = changes.noco_record_id
        )
),

without_lead as (
    select wanted.osm_type, wanted.osm_id
    from {{ ref('wanted_objects') }} as wanted
    left join mappings using (osm_type, osm_id)
    where mappings.has_lead is not true
),

reused as not materialized (
    select * from {{ ref('reused_ids') }}
),

duplicate_answers as (
    select distinct on (noco_record_id, osm_type, osm_id) noco_record_id, osm_type, osm_id, decision
    from {{ ref('stg_decided_candidates') }}
    where kind = 'duplicate'
    order by noco_record_id asc, osm_type asc, osm_id asc, candidate_id desc
)

select
    case
        when standing = 'tombstone' then 'tombstone'
        when not has_lead then 'removed_lead'
        when standing = 'ended' and mapped_record_id is null then 'remap'
        else 'duplicate'
    end as kind,
    noco_record_id,
    osm_type,
    osm_id,
    null::integer as match_rank,
    score as confidence,
    case
        when (is_likely and has_lead and mapped_record_id is null) is not true then null
        -- If the old id last carried another business, this may be that one's successor and not the lead's.
        when noco_record_id in (select reused.noco_record_id from reused where not reused.is_rebrand) then null
        when standing = 'ended' and place = 1 then 'likely_successor'
        when standing = 'mapped' and businesses_like_it = 1 then 'drawn_twice'
    end as suggested_because,
    standing = 'ended' and has_lead as concerns_mapping,
    array[reason] || case when mapped_record_id is not null then array['already_followed'] end as reasons,
    details
from paired
where (has_lead or mapped_record_id is null) and (standing <> 'ended' or place <= 3)

union all

select
    'tombstone' as kind,
    tombstones.previous_noco_record_id as noco_record_id,
    buried.osm_type,
    buried.osm_id,
    null as match_rank,
    1 as confidence,
    null as suggested_because,
    false as concerns_mapping,
    array['deleted_by_us'] as reasons,
    jsonb_build_object('tombstone_id', tombstones.id) as details
from {{ source('ledger', 'osm_lead_tombstone') }} as tombstones
cross join lateral jsonb_to_recordset(tombstones.prior_osm_identities) as buried (osm_type text, osm_id bigint)
inner join without_lead using (osm_type, osm_id)
where tombstones.superseded_at is null

union all

select
    'removed_lead' as kind,
    removed.noco_record_id,
    removed.osm_type,
    removed.osm_id,
    null as match_rank,
    1 as confidence,
    null as suggested_because,
    false as concerns_mapping,
    array['removed_by_someone'] as reasons,
    '{}' as details
from removed
inner join without_lead using (osm_type, osm_id)

union all

select
    'reused_id' as kind,
    noco_record_id,
    osm_type,
    osm_id,
    null as match_rank,
    null as confidence,
    case when is_rebrand then 'rebrand' end as suggested_because,
    true as concerns_mapping,
    array[reason] as reasons,
    details
from reused
where is_in_use

union all

select
    'handover' as kind,
    noco_record_id,
    osm_type,
    osm_id,
    null as match_rank,
    paired.score as confidence,
    'only_osm_is_current' as suggested_because,
    true as concerns_mapping,
    array['said_to_be_one', 'only_osm_is_current'] as reasons,
    paired.details
from paired
inner join duplicate_answers using (noco_record_id, osm_type, osm_id)
where paired.standing = 'ended' and paired.is_better_holder and duplicate_answers.decision = 'accepted'

union all

select
    'ended' as kind,
    noco_record_id,
    osm_type,
    osm_id,
    null as match_rank,
    null as confidence,
    null as suggested_because,
    true as concerns_mapping,
    array_remove(array[fates.doubt, fates.doubted_tags], null) as reasons,
    -- An answer outlasts a new phone or check date, but no new name or sign of closure.
    jsonb_build_object('object', {{ shown_values('today', is_lead=false) }}, 'sign', signs.sign, 'compared', signs.sign)
        as details
from {{ ref('object_fates') }} as fates
inner join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
cross join {{ todays_values('objects.tags', 'objects.country') }} as today
cross join lateral (
    select concat_ws('; ', fates.object_state, coalesce(fates.closing_tag, fates.doubt_key), today.name) as sign
) as signs
where
    fates.doubt is not null
    and fates.noco_record_id in (select leads.noco_record_id from leads where leads.is_osm_source)
    and fates.noco_record_id not in (select reused.noco_record_id from reused where reused.is_in_use)
    and fates.noco_record_id not in (select links.noco_record_id from {{ ref('standing_duplicates') }} as links)
