-- The newest rejections that stand: all of them, or those of one lead or object.
select
    action.id as action_id, plan.id as plan_id, plan.region_id as region, action.kind,
    action.evidence_json ->> 'name' as name, action.noco_record_id, action.osm_type, action.osm_id,
    decided_by, decided_at,
    exists(select from ledger.write_journal where action_id = action.id and event = 'applied') as is_undone,
    count(*) over () as total
from ledger.rejection
inner join ledger.action on rejection.action_id = action.id
inner join ledger.plan on action.plan_id = plan.id
where not is_lifted and (:lead::bigint is null or action.noco_record_id = :lead)
    and (:osm_id::bigint is null or (action.osm_type, action.osm_id) = (:osm_type, :osm_id))
order by decided_at desc, action.id asc limit :limit
