-- Later in the month: nine tenths of a region's rows are decided, and nine tenths of its approvals applied.
with answers as (
    update ledger.stored_candidate set review_outcome = 'rejected', reviewed_by = 'Ann', reviewed_at = now()
    where review_outcome is null and mod(id, 10) > 0
        and id in (select candidate_id from ledger.listed_candidate where region_id = :region)
),

approvals as (
    insert into ledger.action_decision (action_id, decision, decided_by, action_hash)
    select id, 'approved', 'Ann', ledger.action_hash(action)
    from ledger.action
    where id = any(array(select id from ledger.open_row where region_id = :region and plan_id is not null))
        and mod(id, 10) > 0
    returning action_id
)

insert into ledger.write_journal (action_id, event)
select action_id, 'applied' from approvals where mod(action_id, 100) >= 10
