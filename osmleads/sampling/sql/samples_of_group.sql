select
    id, decision,
    (
        select event from ledger.sample_event
        where sample_id = sample.id and event <> 'recounted' order by id desc limit 1
    ) as ending
from ledger.sample
where kind = :kind and group_json = :group_json
order by id desc
