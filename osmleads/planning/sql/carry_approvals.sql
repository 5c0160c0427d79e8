-- Follows a `with carried_to as (...)` that lists ids of actions.
-- An approval is used up once its change is written, and counts only for the action as the person saw it.
insert into ledger.action_decision (
    action_id, decision, decided_by, decided_at, action_hash, carried_from_decision_id
)
select action.id, 'approved', newest.decided_by, newest.decided_at, ledger.action_hash(action), newest.id as decision_id
from ledger.action
cross join lateral ledger.newest_decision(action.fingerprint) as newest
where
    action.id in (select id from carried_to)
    and case when newest.decision = 'approved' then
        (
            select
                ledger.action_hash(seen) = newest.action_hash
                -- A reason for caution that has come up since is news to whoever approved.
                and (seen.evidence_json ? 'needs_person' or not action.evidence_json ? 'needs_person')
            from ledger.action as seen where id = newest.action_id
        )
        and case
            when action.evidence_json ? 'suspicion'
                or action.fingerprint in (select fingerprint from ledger.suspicious_change)
                then exists (
                    select from ledger.suspicion where fingerprint = action.fingerprint and found_at < newest.decided_at
                )
            else true
        end
        and (select decision is null from ledger.action_state where action_id = action.id)
        and not exists (
            select from ledger.action as twin
            inner join ledger.write_journal on action_id = twin.id and event = 'applied'
            where twin.fingerprint = action.fingerprint and recorded_at > newest.decided_at
        )
    end
order by action.id
