-- A create that is held as "mapped twice" keeps the other objects of its business, so that `explain` can name them.
-- depends: 0029_stored_counts

alter table ledger.held_action add column twins jsonb;
