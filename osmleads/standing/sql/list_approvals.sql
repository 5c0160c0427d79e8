select
    approval.*,
    approval.id in (select id from ledger.standing_approval_in_force) as is_in_force,
    valid_until - (now() at time zone 'UTC')::date as days_left,
    (
        select count(*) from ledger.action_decision as decision
        inner join ledger.write_journal using (action_id)
        where standing_approval_id = approval.id and event = 'applied'
            and not exists (
                select from ledger.action_decision as later
                where later.action_id = decision.action_id and later.id > decision.id and later.decision = 'approved'
            )
    ) as applied
from ledger.standing_approval as approval
order by approval.id
