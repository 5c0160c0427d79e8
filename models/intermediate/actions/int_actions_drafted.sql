with drafts as (
    select * from {{ ref('int_creates_drafted') }}
    union all
    select * from {{ ref('int_refreshes_drafted') }}
    union all
    select * from {{ ref('int_deletes_drafted') }}
),

decisions as not materialized (
    select decisions.id, decisions.decision, decided.fingerprint
    from {{ source('ledger', 'action_decision') }} as decisions
    inner join {{ source('ledger', 'action') }} as decided on decisions.action_id = decided.id
),

rejected as (
    select distinct rejections.fingerprint
    from decisions as rejections
    where
        rejections.decision = 'rejected'
        and not exists (
            select 1 from decisions as later
            where later.fingerprint = rejections.fingerprint and later.id > rejections.id
        )
)

select
    drafts.kind,
    drafts.noco_record_id,
    drafts.osm_type,
    drafts.osm_id,
    drafts.values_before,
    drafts.values_after,
    drafts.reasons,
    drafts.evidence_json,
    drafts.fingerprint,
    case when rejected.fingerprint is null then drafts.holds else array['rejected or undone earlier'] end as holds
from drafts
left join rejected using (fingerprint)
