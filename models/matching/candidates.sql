with leads as not materialized (
    select * from {{ ref('region_leads') }}
),

barred as not materialized (
    select * from {{ ref('barred_pairs') }}
),

questions as (
    select distinct on (kind, noco_record_id, osm_type, osm_id) *
    from (
        select * from {{ ref('adoption_doubts') }} as asked
        union all
        select * from {{ ref('identity_doubts') }} as asked
    ) as raised
    where
        kind in ('tombstone', 'reused_id') or details ? 'is_detached'
        or not exists (
            select 1 from barred
            where (barred.noco_record_id, barred.osm_type, barred.osm_id)
                = (raised.noco_record_id, raised.osm_type, raised.osm_id)
        )
    order by
        kind asc, noco_record_id asc, osm_type asc, osm_id asc,
        concerns_mapping desc, confidence desc, reasons::text collate "C" asc
),

described as (
    select
        questions.*,
        case
            when questions.kind = 'reused_id' then md5(questions.details ->> 'compared')
            when questions.kind in ('tombstone', 'removed_lead')
                then md5(concat(questions.details ->> 'tombstone_id', objects.compared_hash))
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
        || jsonb_build_object('reasons', questions.reasons) || (questions.details - 'compared')
        || case when questions.kind = 'match' then jsonb_build_object('weights', scored.weights) else '{}' end
            as evidence_json
    from questions
    left join {{ ref('similar_pairs') }} as scored using (noco_record_id, osm_type, osm_id)
    left join leads using (noco_record_id)
    left join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
    left join {{ ref('object_payloads') }} as objects
        on questions.osm_type = objects.osm_type and questions.osm_id = objects.osm_id
    left join {{ source('ledger', 'osm_lead_tombstone') }} as tombstones
        on (questions.details ->> 'tombstone_id')::bigint = tombstones.id
),

answers as (
    select distinct on (kind, noco_record_id, osm_type, osm_id) kind, noco_record_id, osm_type, osm_id, decided.decision
    from {{ ref('stg_decided_candidates') }} as decided
    inner join described using (kind, noco_record_id, osm_type, osm_id)
    where
        kind in {{ kinds_that_return_answered() }}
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

answered as (
    select
        described.kind,
        described.noco_record_id,
        described.osm_type,
        described.osm_id,
        case described.kind when 'match' then 'ambiguous' when 'collision' then 'collision' else 'needs_review' end
            as result_status,
        case
            when described.kind = 'remap' or (described.kind = 'collision' and described.concerns_mapping)
                then 'remapped'
            when described.kind = 'match' and described.evidence_json -> 'named_objects' <> '[]' then 'remapped'
            when described.kind = 'collision' and described.match_rank <= 2 then 'exact'
            when described.kind in ('match', 'collision') then 'high_confidence'
        end as proposed_outcome,
        described.match_rank,
        described.confidence,
        described.is_suggested,
        answers.decision,
        case described.kind
            when 'match'
                then {{ score_to_hold('described.confidence', 'described.evidence_json') }} >= settings.hold_score
            when 'duplicate' then (answers.decision is distinct from 'rejected')
            when 'removed_lead' then (answers.decision is distinct from 'accepted')
            else true
        end as holds_create,
        described.concerns_mapping
        and (answers.decision is null or (described.kind, answers.decision) = ('reused_id', 'rejected')) as holds_lead,
        described.evidence_json,
        case
            when described.kind = 'collision'
                then described.details - 'matched_fields' || jsonb_build_object('reasons', described.reasons)
            else '{}'
        end as collision_details_json,
        described.compared_hash
    from described
    cross join {{ source('raw', 'setting') }} as settings
    left join answers using (kind, noco_record_id, osm_type, osm_id)

    union all

    select
        rejected_kind, noco_record_id, osm_type, osm_id, 'rejected', null, null, null, false, 'rejected', false, false,
        '{}', '{}', null
    from barred
    where rejected_kind is not null

    union all

    -- Rank 9.
    select
        'unmatched', leads.noco_record_id, null, null,
        case when leads.identity_conflict then 'collision' else 'unmatched' end,
        null, 9, null, false, null, false, false,
        jsonb_build_object('reasons', array[
            case
                when leads.identity_conflict then 'its type and id disagree with its URL'
                when leads.is_own_id_here then 'a person parted it from the object that it names'
                when leads.has_own_id then 'its id was never seen in any region'
                else 'nothing in the region matches it'
            end
        ] || leads.problems),
        '{}', leads.compared_hash
    from leads
    where
        not leads.is_trashed and not leads.belongs_elsewhere
        and not exists (
            select 1 from {{ ref('lead_mappings') }} as mappings where mappings.noco_record_id = leads.noco_record_id
        )
        and not exists (
            select 1 from {{ ref('lead_duplicates') }} as duplicates
            where duplicates.noco_record_id = leads.noco_record_id
        )
        and not exists (select 1 from questions where questions.noco_record_id = leads.noco_record_id)
)

select
    *,
    md5(row(
        kind, noco_record_id, osm_type, osm_id, compared_hash, match_rank, confidence, is_suggested, holds_lead,
        evidence_json -> 'reasons', evidence_json -> 'mapped_record_id'
    )::text) as fingerprint
from answered
