create temp table our_write on commit drop as
select
    journal.id, journal.event, journal.recorded_at, action.kind, action.id as action_id,
    coalesce(journal.noco_record_id, action.noco_record_id) as noco_record_id
from ledger.write_journal as journal
inner join ledger.action on journal.action_id = action.id
where (journal.id > :since_mark or journal.id = any(:open_intents::bigint[]))
    and coalesce(journal.noco_record_id, action.noco_record_id) is not null
    and (journal.event = 'applied' or journal.event = 'intent' and not exists (
        select from ledger.write_journal as later
        where later.action_id = journal.action_id and later.id > journal.id
    ))
