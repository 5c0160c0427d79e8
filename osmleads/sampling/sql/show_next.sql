-- The next member that is still open. `offset 0` keeps the planner from looking at all the others.
insert into ledger.sample_showing (sample_id, position, row_id, decision_mark)
select member.sample_id, member.position, waiting.id, (select coalesce(max(id), 0) from ledger.action_decision)
from (
    select * from ledger.sample_member
    where sample_id = :id
        and position > (select coalesce(max(position), 0) from ledger.sample_showing where sample_id = :id)
    order by position offset 0
) as member
cross join lateral (
    select id from ledger.open_row
    where fingerprint = member.fingerprint collate "default" and can_be_sampled
    order by id offset 0
) as waiting
order by member.position limit 1
returning row_id
