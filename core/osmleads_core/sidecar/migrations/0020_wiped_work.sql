-- Every `apply` looks for work that a write wiped out, to put it back.
-- depends: 0019_withheld_values

create index on ledger.write_journal (recorded_at) where reason in ('edit_overwritten', 'used_meanwhile');
