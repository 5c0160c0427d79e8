-- The home page lists the few writes that did not happen, among millions that did.
-- depends: 0026_question_keys

create index on ledger.write_journal (action_id) where event in ('skipped', 'failed');
