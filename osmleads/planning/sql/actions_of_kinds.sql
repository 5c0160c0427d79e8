-- The actions that a decision by kind reaches, and the number of those that an approval has to leave out.
with chosen as (
    select
        action_id, decision,
        case
            when :reject then null
            when outcome = 'outdated' then 'outdated'
            when fingerprint in (select fingerprint from ledger.suspicious_change) then 'suspicious'
        end as left_as
    from ledger.action_state
    where plan_id = :plan_id and kind = any(:kinds) and outcome is distinct from 'applied'
        and (:reject or decision is distinct from 'rejected')
)

select
    coalesce(array_agg(action_id) filter (where left_as is null), '{}') as ids,
    count(*) filter (where left_as = 'suspicious' and decision is null) as suspicious,
    count(*) filter (where left_as = 'outdated') as outdated
from chosen
