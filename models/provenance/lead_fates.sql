with doubts as (
    select
        noco_record_id,
        bool_or(holds_lead and kind in ('remap', 'duplicate')) as may_have_moved,
        bool_or(kind = 'duplicate' and decision = 'accepted') as has_other_object,
        min(coalesce(decision, 'open')) filter (where kind = 'ended') as answer
    from {{ ref('answered_doubts') }}
    group by noco_record_id
),

evidence as materialized (
    select
        noco_record_id,
        fates.object_state,
        fates.closing_tag,
        fates.has_our_status,
        fates.looks_alive,
        doubts.answer,
        doubts.may_have_moved,
        doubts.has_other_object,
        links.duplicate_of,
        case
            when presence.source_presence_state = 'stale_confirmed' then 'object gone'
            when doubts.answer = 'accepted' then 'answered'
            else fates.closure
        end as closure
    from {{ ref('object_fates') }} as fates
    inner join {{ ref('source_presence') }} as presence using (osm_type, osm_id)
    left join doubts using (noco_record_id)
    left join {{ ref('standing_duplicates') }} as links using (noco_record_id)
),

ended_everywhere as (
    select noco_record_id from evidence
    where closure is not null and duplicate_of is null and (may_have_moved or has_other_object) is not true
),

fates as (
    select
        evidence.*,
        evidence.object_state <> 'business' and (
            evidence.has_other_object or evidence.duplicate_of is not null and others.noco_record_id is null
        ) is true as lives_on,
        coalesce(evidence.answer = 'rejected', evidence.object_state in ('business', 'other_use')) as trades
    from evidence
    left join ended_everywhere as others on evidence.duplicate_of = others.noco_record_id
)

select
    noco_record_id,
    case when not lives_on then closure end as closure,
    case
        when lives_on or closure is null then null
        when closure = 'object gone' then {{ words('confirmed_gone') }}
        when closure = 'no name and no trade' then {{ words('no_business_any_more') }}
        when closure = 'answered' then {{ words('said_to_have_ended') }}
        else {{ words('shown_as_closed') }}
    end as gone_reason,
    closing_tag,
    coalesce(may_have_moved, false) as may_have_moved,
    trades or (object_state = 'business' and closure is null) as is_refreshed,
    case
        when trades or lives_on then true
        when not has_our_status then false
        -- A closure that names its evidence was made when no other object could be the business.
        when may_have_moved
            then not exists (
                select 1 from {{ source('ledger', 'action') }} as actions
                where actions.noco_record_id = fates.noco_record_id and actions.pattern like 'marked CLOSED (%'
            )
        -- Doubt takes back a closure of ours, but not one that a person vouched for.
        when closure is null and looks_alive
            then noco_record_id not in (
                select answers.noco_record_id from {{ ref('stg_decided_candidates') }} as answers
                where answers.kind = 'ended' and answers.decision = 'accepted'
            )
        else false
    end as is_open
from fates
