-- Follows a `with planned as (...)` that gives the actions.
insert into ledger.action (
    plan_id, kind, noco_record_id, osm_type, osm_id, values_before, values_after, reasons, evidence_json,
    fingerprint, undoes_action_id
)
select
    :frozen_plan_id, kind, noco_record_id, osm_type, osm_id, values_before,
    case kind
        when 'create' then values_after || jsonb_build_object('job_id', :frozen_run_id::text)
        else values_after
    end,
    reasons, evidence_json, fingerprint, undoes_action_id
from planned
order by array_position(array['delete', 'restore', 'refresh', 'create'], kind), noco_record_id, osm_type, osm_id
