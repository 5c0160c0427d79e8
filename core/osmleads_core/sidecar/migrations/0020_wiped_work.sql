-- Every `apply` looks for work that a write wiped out, to put it back.
-- depends: 0019_withheld_values

create index on ledger.write_journal (recorded_at) where reason in ('edit_overwritten', 'used_meanwhile');

-- The plan that puts it back supersedes no other.
create or replace function ledger.successor(of_plan bigint) returns bigint
language sql stable parallel safe
return (
    select max(later.id) from ledger.plan
    inner join ledger.plan as later using (region_id, kind)
    where plan.id = of_plan and plan.superseded_by_plan_id is not null
        and later.undoes_plan_id is not distinct from plan.undoes_plan_id and not later.summary_json ? 'puts_back'
);
