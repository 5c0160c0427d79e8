select id from ledger.sample
order by exists (select from ledger.sample_event where sample_id = sample.id and event <> 'recounted') asc, id desc
limit :limit
