with decisions as not materialized (
    select decisions.id, decisions.decision, decided.fingerprint
    from {{ source('ledger', 'action_decision') }} as decisions
    inner join {{ source('ledger', 'action') }} as decided on decisions.action_id = decided.id
)

select distinct rejections.fingerprint
from decisions as rejections
where
    rejections.decision = 'rejected'
    and not exists (
        select 1 from decisions as later
        where later.fingerprint = rejections.fingerprint and later.id > rejections.id
    )
