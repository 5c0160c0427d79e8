with sent as materialized ({% include 'sent.sql' %}),

ended as (
    update ledger.noco_lead_mapping as mapping
    set active = false, ended_at = now(), ended_reason = 'deleted', ended_by = :run_id
    from sent where mapping.id = (intent ->> 'mapping_id')::bigint and mapping.active
)

insert into ledger.osm_lead_tombstone (
    noco_table_id, previous_noco_record_id, deleted_at, deleted_by_service_run_id, deletion_reason,
    prior_osm_identities, normalized_business_identity, last_known_name, last_known_domain, last_known_phone,
    last_known_address, last_known_lat, last_known_lon, last_known_country, source_payload_hash,
    safety_evidence_json
)
select :table, noco_record_id, now(), :run_id, array_to_string(reasons, '; '),
    prior_osm_identities, normalized_business_identity, last_known_name, last_known_domain, last_known_phone,
    last_known_address, last_known_lat, last_known_lon, last_known_country, source_payload_hash,
    intent -> 'safety'
from sent, jsonb_populate_record(null::ledger.osm_lead_tombstone, intent -> 'tombstone')
where not evidence_json ? 'twin_of'
