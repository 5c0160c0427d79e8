-- A tombstone that these answers superseded never changes again, so a copy stands in its place.
insert into ledger.osm_lead_tombstone
select (jsonb_populate_record(tombstone, jsonb_build_object(
    'id', copy_id, 'superseded_at', null, 'superseded_reason', null, 'superseded_by', null
))).*
from ledger.osm_lead_tombstone as tombstone
cross join lateral (select nextval('ledger.osm_lead_tombstone_id_seq') as copy_id, tombstone.id) as numbered
where (tombstone.id, superseded_at) in (
    select (evidence_json ->> 'tombstone_id')::bigint, reviewed_at from ledger.stored_candidate
    where id = any(:ids::bigint[]) and kind = 'tombstone' and review_outcome = 'accepted'
)
