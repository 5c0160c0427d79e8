select
    approval.*,
    approval.id in (select id from ledger.standing_approval_in_force) as is_in_force,
    valid_until - (now() at time zone 'UTC')::date as days_left,
    (select count(*) from ledger.unattended_write where standing_approval_id = approval.id) as applied
from ledger.standing_approval as approval
order by approval.id
