-- Search has an index in a schema of its own, so that no backup needs pg_trgm. Loads and plans fill it.
-- depends: 0026_question_keys

drop table raw.search_pack;
