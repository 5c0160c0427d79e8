with on_actions as (
    select action_id as id, true as is_action, 'a' || action_id as key, decided_at
    from ledger.action_decision as decision
    where
        carried_from_decision_id is null and standing_approval_id is null and decision <> 'withdrawn'
        and not exists (select from ledger.sampled_decision where action_decision_id = decision.id)
    order by decision.id desc limit :limit
),

on_candidates as (
    select id, false as is_action, 'c' || fingerprint as key, reviewed_at as decided_at
    from ledger.adoption_candidate as candidate
    where
        reviewed_at is not null
        and not exists (select from ledger.sampled_decision where candidate_id = candidate.id)
    order by reviewed_at desc limit :limit
)

select * from on_actions
union all
select * from on_candidates
order by decided_at desc, id desc limit :limit
