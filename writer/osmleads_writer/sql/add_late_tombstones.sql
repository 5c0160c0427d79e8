insert into late_lead
select distinct on (previous_noco_record_id) previous_noco_record_id, 'tombstoned', keys, index_keys(keys)
from ledger.osm_lead_tombstone as tombstone
inner join ledger.noco_lead_mapping as mapping
    on mapping.noco_record_id = previous_noco_record_id and ended_reason = 'deleted'
cross join lateral (
    select normalized_business_identity || jsonb_build_object('osm_ref', osm_type || '/' || osm_id) as keys
) as identity
where superseded_at is null and deleted_at > :since and deleted_by_service_run_id <> :run_id
order by previous_noco_record_id asc, mapping.id desc
