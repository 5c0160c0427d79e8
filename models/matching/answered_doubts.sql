with doubts as (
    select distinct on (kind, noco_record_id, osm_type, osm_id)
        *,
        -- Rows that name or match the object come before a lead that may have moved there.
        case
            when kind <> 'remap' or not bool_or(kind = 'collision') over (partition by osm_type, osm_id)
                then suggested_because
        end as suggestion
    from (
        select * from {{ ref('adoption_doubts') }}
        union all
        select * from {{ ref('identity_doubts') }}
    ) as raised
    where
        kind in ('tombstone', 'reused_id', 'ended') or details ? 'is_detached'
        or not exists (
            select 1 from {{ ref('barred_pairs') }} as barred
            where (barred.noco_record_id, barred.osm_type, barred.osm_id)
                = (raised.noco_record_id, raised.osm_type, raised.osm_id)
        )
    order by
        kind asc, noco_record_id asc, osm_type asc, osm_id asc,
        concerns_mapping desc, confidence desc, reasons::text collate "C" asc
),

described as (
    select
        doubts.*,
        case
            when doubts.kind in ('reused_id', 'ended') then md5(doubts.details ->> 'compared')
            when doubts.kind in ('tombstone', 'removed_lead')
                then md5(concat(doubts.details ->> 'tombstone_id', objects.compared_hash))
            else {{ pair_hash('leads', 'objects') }}
        end as compared_hash,
        {{ pair_evidence('leads', 'table_rows', 'objects') }}
        || case
            when tombstones.id is null then '{}'
            else jsonb_build_object('lead', jsonb_strip_nulls(jsonb_build_object(
                'name', tombstones.last_known_name,
                'address', tombstones.last_known_address,
                'phone', tombstones.last_known_phone,
                'website', tombstones.last_known_domain
            )))
        end
        || (jsonb_build_object('reasons', doubts.reasons) || (doubts.details - 'compared'))
        || jsonb_strip_nulls(jsonb_build_object('suggested_because', doubts.suggestion)) as evidence_json
    from doubts
    left join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
    left join {{ ref('region_leads') }} as leads using (noco_record_id)
    left join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
    left join {{ source('ledger', 'osm_lead_tombstone') }} as tombstones
        on (doubts.details ->> 'tombstone_id')::bigint = tombstones.id
),

answers as (
    select distinct on (kind, noco_record_id, osm_type, osm_id) kind, noco_record_id, osm_type, osm_id, decided.decision
    from {{ ref('stg_decided_candidates') }} as decided
    inner join described using (kind, noco_record_id, osm_type, osm_id)
    where
        -- What was accepted as a pair became a mapping, and a rejected pair is barred. Only these come up again.
        (
            kind in ('duplicate', 'reused_id', 'ended', 'tombstone', 'removed_lead')
            or (kind, decided.decision) = ('handover', 'rejected')
        )
        and {{ answer_stands('decided', 'described.compared_hash', 'described.evidence_json') }}
        -- Accepting ended the mapping. If there is one again, the row came back and was removed a second time.
        and not (
            (kind, decided.decision) = ('removed_lead', 'accepted')
            and (noco_record_id, osm_type, osm_id) in (
                select mappings.noco_record_id, mappings.osm_type, mappings.osm_id
                from {{ ref('lead_mappings') }} as mappings
                where not mappings.has_lead
            )
        )
    order by kind asc, noco_record_id asc, osm_type asc, osm_id asc, decided.candidate_id desc
),

-- Whether a business has ended is asked last, once it is known to be no other object's.
may_live_on as (
    select noco_record_id
    from described
    left join answers using (kind, noco_record_id, osm_type, osm_id)
    where
        kind in ('remap', 'duplicate') and described.concerns_mapping
        and (answers.decision is distinct from 'rejected')
)

select
    kind,
    noco_record_id,
    osm_type,
    osm_id,
    case kind when 'collision' then 'collision' else 'needs_review' end as result_status,
    case
        when kind in ('remap', 'handover') or (kind = 'collision' and concerns_mapping) then 'remapped'
        when kind = 'collision' and match_rank <= 2 then 'exact'
        when kind = 'collision' then 'high_confidence'
    end as proposed_outcome,
    match_rank,
    confidence,
    suggestion is not null as is_suggested,
    answers.decision,
    case kind
        when 'duplicate' then (answers.decision is distinct from 'rejected')
        when 'removed_lead' then (answers.decision is distinct from 'accepted')
        else true
    end as holds_create,
    concerns_mapping
    and (answers.decision is null or (kind, answers.decision) = ('reused_id', 'rejected')) as holds_lead,
    evidence_json,
    case
        when kind = 'collision' then details - 'matched_fields' || jsonb_build_object('reasons', reasons)
        else '{}'
    end as collision_details_json,
    compared_hash
from described
left join answers using (kind, noco_record_id, osm_type, osm_id)
where kind <> 'ended' or noco_record_id not in (select may_live_on.noco_record_id from may_live_on)
