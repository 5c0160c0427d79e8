-- A plan and the ledger count questions alike.
-- depends: 0025_table_shapes

-- One choice settles all sides of a collision, so they share a key.
create function ledger.question_key(
    kind text, fingerprint text, noco_record_id bigint, osm_type text, osm_id bigint, collision jsonb
) returns text
language sql immutable parallel safe
return case
    when kind <> 'collision' then fingerprint
    when (collision ->> 'rival_leads')::integer > 1 then osm_type || '/' || osm_id::text
    else 'lead ' || noco_record_id::text
end;
