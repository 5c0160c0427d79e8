-- Follows a `with planned as (...)` that gives the actions.
select
    kind, noco_record_id, osm_type, osm_id, reasons, fingerprint, undoes_action_id, split.*,
    {{ shared }}.action_pattern(kind, values_before, values_after, reasons, evidence_json) as pattern,
    md5((reasons, shared_after, shared_evidence)::text)::uuid as context_hash
from planned
cross join ledger.split_action(
    values_before,
    case
        when kind = 'create' and values_after ? 'job_id'
            then values_after || jsonb_build_object('job_id', :frozen_run_id::text)
        else values_after
    end,
    evidence_json,
    :frozen_shared_fields
) as split
