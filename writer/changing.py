"""Refreshes and deletes: writes to a lead that exists."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from sidecar.connection import Row
from writer.downstream import LateDownstream
from writer.fields import request_row
from writer.journal import BATCH, SENT_BATCH, Action, Finding, Plan
from writer.ports import is_in_table
from writer.writes import Desk, Writes

# A verdict also rests on the ledger, in which a person can end a mapping at any time.
_FORESIGHT_SECONDS = 2

_CHECK = f"""{BATCH}, judged as materialized (
    select batch.id, mapping.id as mapping_id, batch.evidence_json -> 'tombstone' as tombstone,
        (
            select id from ledger.noco_source_baseline where mapping_id = mapping.id and superseded_at is null
        ) as baseline_id,
        case
            when record is null or record -> '__nc_deleted' = 'true' then '{{"reason": "lead_gone"}}'
            when mapping.id is null then '{{"reason": "mapping_ended"}}'
            else write_obstacle(
                kind, values_after, batch.evidence_json -> 'record', record,
                recorded_relationships(record, detail),
                coalesce((detail ->> 'comments')::integer, case when not comments_readable then 0 end)
                    - coalesce(known.comment_count, 0),
                %(waive_staleness)s
            )
        end as verdict
    from batch
    left join ledger.noco_lead_mapping as mapping
        on mapping.active and mapping.noco_table_id = %(table)s
        and mapping.noco_record_id = batch.noco_record_id
        and mapping.osm_type = batch.osm_type and mapping.osm_id = batch.osm_id
    left join raw.lead_snapshot as snapshot on snapshot.id = %(lead_snapshot_id)s
    -- A later snapshot may count comments that the plan never saw.
    left join raw.lead_comment as known
        on known.noco_record_id = batch.noco_record_id
        and snapshot.id = (select max(id) from raw.lead_snapshot)
)
select id, verdict ->> 'reason' as reason,
    jsonb_build_object('mapping_id', mapping_id, 'baseline_id', baseline_id) || (verdict - 'reason')
    || case when tombstone is null then '{{}}' else jsonb_build_object('tombstone', tombstone) end as detail
from judged
"""
_COMPARE = f"""{SENT_BATCH}
select id, intent, differing_fields(values_after, checked) as to_change,
    differing_fields(values_after, record) as lacking, differing_fields(checked, record) as changed
from sent
"""
_RECORD_REFRESH = f"""{SENT_BATCH}
select sent.id, ledger.append_baseline(
    current.mapping_id, coalesce(earlier.source_snapshot_id, evidence_json ->> 'snapshot_id'),
    coalesce(earlier.source_payload_json, evidence_json -> 'payload'), next.baseline -> 'values',
    next.baseline -> 'evidence', %(code_version)s, %(rules_hash)s
)
from sent
join ledger.noco_source_baseline as current
    on current.mapping_id = (intent ->> 'mapping_id')::bigint and current.superseded_at is null
left join ledger.noco_source_baseline as earlier
    on undoes_action_id is not null and earlier.id = (evidence_json ->> 'baseline_id')::bigint
cross join lateral (
    select case
        when undoes_action_id is null then baseline_after_write(
            current.source_owned_field_values, current.provenance_evidence_json,
            values_after - array(select jsonb_array_elements_text(detail -> 'foreign_fields')),
            evidence_json -> 'payload', 'refresh'
        )
        else jsonb_build_object(
            'values', earlier.source_owned_field_values, 'evidence', earlier.provenance_evidence_json
        )
    end as baseline
    offset 0
) as next
"""
_RECORD_DELETE = f"""{SENT_BATCH}, ended as (
    update ledger.noco_lead_mapping as mapping
    set active = false, ended_at = now(), ended_reason = 'deleted', ended_by = %(run_id)s
    from sent where mapping.id = (intent ->> 'mapping_id')::bigint and mapping.active
)
insert into ledger.osm_lead_tombstone (
    noco_table_id, previous_noco_record_id, deleted_at, deleted_by_service_run_id, deletion_reason,
    prior_osm_identities, normalized_business_identity, last_known_name, last_known_domain, last_known_phone,
    last_known_address, last_known_lat, last_known_lon, last_known_country, source_payload_hash,
    safety_evidence_json
)
select %(table)s, noco_record_id, now(), %(run_id)s, array_to_string(reasons, '; '),
    prior_osm_identities, normalized_business_identity, last_known_name, last_known_domain, last_known_phone,
    last_known_address, last_known_lat, last_known_lon, last_known_country, source_payload_hash,
    intent -> 'safety'
from sent, jsonb_populate_record(null::ledger.osm_lead_tombstone, intent -> 'tombstone')
"""


class _Changes(Writes):
    def __init__(self, desk: Desk, plan: Plan) -> None:
        super().__init__(desk, plan)
        self._downstream = LateDownstream(desk.connection)

    def _look(self, actions: Sequence[Action]) -> list[Finding]:
        """Each action with its live row, and its live evidence as the detail."""
        live = self.desk.live
        rows = live.records([action.lead for action in actions])
        evidence = self._downstream.narrow(live.evidence(rows), rows)
        return [Finding(a, rows.get(a.lead), detail=evidence.get(a.lead, {})) for a in actions]

    def _judge(self, seen: Sequence[Finding]) -> dict[int, Finding]:
        known = {"lead_snapshot_id": self.plan.lead_snapshot_id, "waive_staleness": self.plan.kind != "sync"}
        verdicts = self.query(_CHECK, seen, **known) if seen else {}
        judged = {}
        for found in seen:
            verdict = verdicts[found.action.id]
            audit_ids = [change["audit_id"] for change in found.detail.get("changes", [])]
            detail = verdict["detail"] | {"audit_ids": audit_ids}
            judged[found.action.id] = Finding(found.action, found.row, verdict["reason"], detail)
        return judged

    def _lost_edits(
        self, action: Action, intent: Mapping[str, Any], changes: Sequence[Mapping[str, Any]]
    ) -> dict[str, Any]:
        """The values that the audit shows someone setting after the check."""
        return {
            name: value
            for change in changes
            if change["audit_id"] not in intent["audit_ids"]
            for name, value in change["new_values"].items()
            # The audit spells times its own way, and a sync time is nobody's work.
            if name not in ("scraped_at", "lead_updated_at")
            and (name not in action.values or (value or "") != (action.values[name] or ""))
        }


class Refreshes(_Changes):
    overlaps = True

    def __init__(self, desk: Desk, plan: Plan) -> None:
        super().__init__(desk, plan)
        self.batch_size = desk.pace.update_batch
        self._is_first = True
        self._foreseen: dict[int, tuple[Finding, Finding]] = {}
        self._foreseen_until = 0.0

    def look_ahead(self, actions: Sequence[Action]) -> None:
        seen = self._look(actions) if actions else []
        judged = self._judge(seen)
        self._foreseen = {found.action.id: (found, judged[found.action.id]) for found in seen}
        self._foreseen_until = time.monotonic() + _FORESIGHT_SECONDS

    def check(self, actions: Sequence[Action]) -> list[Finding]:
        """Row and evidence are always read anew. Only the verdict on the very same ones is reused."""
        if self._is_first:
            self.require_same_table(actions)
            self._is_first = False
        seen = self._look(actions)
        foreseen, self._foreseen = self._foreseen if time.monotonic() < self._foreseen_until else {}, {}
        judged = {key: verdict for key, (then, verdict) in foreseen.items() if then in seen}
        judged |= self._judge([found for found in seen if found.action.id not in judged])
        return [judged[action.id] for action in actions]

    def send(self, cleared: Sequence[Finding]) -> None:
        self.desk.api.update({f.action.lead: request_row("refresh", f.action.values) for f in cleared})

    def read_back(self, actions: Sequence[Action]) -> list[Finding]:
        ids = [action.lead for action in actions]
        rows, changes = self.desk.live.records(ids), self.desk.live.changes(ids)
        found = [Finding(action, rows[action.lead]) for action in actions if action.lead in rows]
        compared = self.query(_COMPARE, found)
        landed = []
        for each in found:
            action, facts = each.action, compared[each.action.id]
            to_change, lacking, changed = (set(facts[name]) for name in ("to_change", "lacking", "changed"))
            # A row is written whole or not at all. A third value in a field is an edit on top of ours.
            if to_change - changed or (to_change and to_change <= lacking):
                continue
            foreign = sorted(lacking | (changed - set(action.values)))
            edits = self._lost_edits(action, facts["intent"], changes.get(action.lead, []))
            lost = {name: value for name, value in edits.items() if name in set(action.values) - lacking}
            landed.append(Finding(action, each.row, *_warning(foreign, lost)))
        return landed

    def record(self, landed: Sequence[Finding]) -> None:
        self.query(_RECORD_REFRESH, landed)
        self.keep_foreign_changes(landed)

    def hit_other_row(self, action: Action, before: Row, after: Row | None) -> bool:
        changed = [name for name in action.values if after and after[name] != before[name]]
        return after is not None and any(after[name] == action.values[name] for name in changed)


class Deletes(_Changes):
    def check(self, actions: Sequence[Action]) -> list[Finding]:
        self.require_same_table(actions)
        self.desk.api.wait_turn()
        return list(self._judge(self._look(actions)).values())

    def send(self, cleared: Sequence[Finding]) -> None:
        [found] = cleared
        self.desk.api.delete(found.action.lead)

    def read_back(self, actions: Sequence[Action]) -> list[Finding]:
        ids = [action.lead for action in actions]
        rows = self.desk.live.records(ids)
        gone = [Finding(action) for action in actions if not is_in_table(rows.get(action.lead))]
        sent = self.query(f"{SENT_BATCH} select id, intent, checked from sent", gone)
        leads = {found.action.lead: sent[found.action.id]["checked"] for found in gone}
        evidence = self._downstream.narrow(self.desk.live.evidence(leads), leads) if gone else {}
        return [self._deleted(f.action, sent[f.action.id]["intent"], evidence[f.action.lead]) for f in gone]

    def _deleted(self, action: Action, intent: Row, evidence: Row) -> Finding:
        lost = self._lost_edits(action, intent, evidence["changes"])
        lost.pop("__nc_deleted", None)
        if not lost and (evidence["comments"] or evidence["downstream_rows"]):
            use = "commented on" if evidence["comments"] else "sent downstream"
            why = f"the lead was {use} as it was deleted; `osmleads undo {action.plan_id}` brings it back"
            return Finding(action, None, "used_meanwhile", {"why": why})
        return Finding(action, None, *_warning([], lost))

    def record(self, landed: Sequence[Finding]) -> None:
        self.query(_RECORD_DELETE, landed)

    def hit_other_row(self, action: Action, before: Row, after: Row | None) -> bool:
        return is_in_table(before) and not is_in_table(after)


def _warning(foreign: list[str], lost: dict[str, Any]) -> tuple[str | None, dict[str, Any]]:
    if lost:
        values = ", ".join(f"{name} = {value!r:.200}" for name, value in sorted(lost.items()))
        why = f"someone set {values} between the check and the write"
        return "edit_overwritten", {"why": why, "lost_values": lost, "foreign_fields": foreign}
    if foreign:
        return "edited_meanwhile", {
            "why": f"the edit of {', '.join(foreign)} stands",
            "foreign_fields": foreign,
        }
    return None, {}
