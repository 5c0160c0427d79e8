-- A report-only build's actions, in the shape of the ledger's.
select *, null as id, null as plan_id, null as seal, 'undecided' as status, 0 as seen,
    null as decision, null as decided_by, null as decided_at, null as setback, false as is_skipped,
    :kind::text as plan_kind,
    {{ shared }}.action_pattern(kind, values_before, values_after, reasons, evidence_json) as pattern
from {{ schema }}.actions
order by array_position(array['delete', 'refresh', 'create'], kind), noco_record_id, osm_type, osm_id
