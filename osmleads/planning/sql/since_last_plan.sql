-- How the build's actions compare with those of an earlier plan.
with earlier as (
    select fingerprint, exists(
        select from ledger.write_journal where action_id = action.id and event = 'applied'
    ) as is_applied
    from ledger.action where plan_id = :plan_id
)

select
    :plan_id::bigint as plan_id,
    count(*) filter (where earlier.fingerprint is null) as new,
    count(*) filter (where earlier.fingerprint = built.fingerprint) as same,
    count(*) filter (where built.fingerprint is null and is_applied) as applied,
    count(*) filter (where built.fingerprint is null and not is_applied) as dropped
from earlier full join {{ schema }}.actions as built on earlier.fingerprint = built.fingerprint
