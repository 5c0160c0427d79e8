select kind, noco_record_id, osm_type, osm_id, values_before, values_after, reasons, evidence_json, fingerprint
from ({{ drafted_actions() }}) as drafts
where holds = '{}'
