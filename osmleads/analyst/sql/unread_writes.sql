-- What osmleads wrote after the lead table was read for the build. The build takes it for undone by someone else.
select distinct coalesce(journal.noco_record_id, action.noco_record_id) as noco_record_id, osm_type::text, osm_id
from ledger.write_journal as journal
inner join ledger.action on journal.action_id = action.id
where journal.id > :journal_mark and journal.event = 'applied'
