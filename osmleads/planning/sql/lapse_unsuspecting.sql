-- An approval that was given before anyone could know that its change is suspicious counts no longer.
insert into ledger.lapsed_decision (decision_id)
select said.id
from (
    select fingerprint, min(found_at) as found_at from ledger.suspicion
    group by fingerprint having bool_or(is_current)
) as found
cross join lateral (
    select id from ledger.action
    where fingerprint = found.fingerprint
        and not exists (select from ledger.write_journal where action_id = action.id and event = 'applied')
    offset 0  -- noqa: AM09
) as action
inner join ledger.action_decision as said on action.id = said.action_id
where said.decision = 'approved' and (said.decided_at < found.found_at or said.standing_approval_id is not null)
on conflict do nothing
