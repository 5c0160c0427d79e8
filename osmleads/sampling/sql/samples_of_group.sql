select
    id, decision,
    (
        select event from ledger.sample_event
        where sample_id = sample.id and event <> 'recounted' order by id desc limit 1
    ) as ending
from ledger.sample
-- A sample that was drawn before groups had a purpose has no such key.
where kind = :kind and group_json in (:group_json, :group_json::jsonb - 'purpose')
order by id desc
