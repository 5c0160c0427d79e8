"""Refreshes and deletes: writes to a lead that exists."""

from collections.abc import Mapping, Sequence
from typing import Any

from osmleads_core.sidecar.connection import Row
from osmleads_writer.downstream import LateDownstream
from osmleads_writer.journal import Action, Finding, Plan
from osmleads_writer.ports import is_in_table
from osmleads_writer.writes import ApplyContext, Writes


class _Changes(Writes):
    def __init__(self, context: ApplyContext, plan: Plan) -> None:
        super().__init__(context, plan)
        self._downstream = LateDownstream(context.connection)

    def _read_live(self, actions: Sequence[Action]) -> list[Finding]:
        """Each action with its live row, and its live evidence as the detail."""
        live = self.context.live
        rows = live.records([action.lead for action in actions])
        evidence = self._downstream.narrow(live.evidence(rows), rows)
        return [Finding(a, rows.get(a.lead), detail=evidence.get(a.lead, {})) for a in actions]

    def _judge(self, seen: Sequence[Finding]) -> dict[int, Finding]:
        known = {"lead_snapshot_id": self.plan.lead_snapshot_id, "waive_staleness": self.plan.kind != "sync"}
        verdicts = self.query("check_changes", seen, **known) if seen else {}
        judged = {}
        for found in seen:
            verdict = verdicts[found.action.id]
            audit_ids = [change["audit_id"] for change in found.detail.get("changes", [])]
            detail = verdict["detail"] | {"audit_ids": audit_ids}
            judged[found.action.id] = Finding(found.action, found.row, verdict["reason"], detail)
        return judged


class Refreshes(_Changes):
    def __init__(self, context: ApplyContext, plan: Plan) -> None:
        super().__init__(context, plan)
        self.batch_size = context.pace.update_batch
        self._is_first = True

    def check(self, actions: Sequence[Action]) -> list[Finding]:
        if self._is_first:
            self.require_same_table(actions)
            self._is_first = False
        return list(self._judge(self._read_live(actions)).values())

    def send(self, cleared: Sequence[Finding]) -> None:
        leads = [found.action.lead for found in cleared]
        self.context.api.update(dict(zip(leads, self.request_rows(cleared), strict=True)))

    def read_back(self, actions: Sequence[Action]) -> list[Finding]:
        ids = [action.lead for action in actions]
        rows, changes = self.context.live.records(ids), self.context.live.changes(ids)
        found = [Finding(action, rows[action.lead]) for action in actions if action.lead in rows]
        compared = self.query("compare_refreshes", found)
        landed = []
        for each in found:
            action, facts = each.action, compared[each.action.id]
            to_change, lacking, changed = (set(facts[name]) for name in ("to_change", "lacking", "changed"))
            # A row is written whole or not at all. A third value in a field is an edit on top of ours.
            if to_change - changed or (to_change and to_change <= lacking):
                continue
            late = _since_check(facts["intent"], changes.get(action.lead, []))
            edits = _set_by_others(action, late) | _replaced_by_us(action, facts["checked"], late)
            lost = {name: value for name, value in edits.items() if name in set(action.values) - lacking}
            foreign = sorted(lacking | set(lost) | (changed - set(action.values)))
            landed.append(Finding(action, each.row, *_warning(foreign, lost)))
        return landed

    def record(self, landed: Sequence[Finding]) -> None:
        self.query("record_refreshes", landed)
        self.keep_foreign_changes(landed)

    def hit_other_row(self, action: Action, before: Row, after: Row | None) -> bool:
        changed = [name for name in action.values if after and after[name] != before[name]]
        return after is not None and any(after[name] == action.values[name] for name in changed)


class Deletes(_Changes):
    def check(self, actions: Sequence[Action]) -> list[Finding]:
        self.require_same_table(actions)
        self.context.api.wait_turn()
        return [self._spare_last_copy(found) for found in self._judge(self._read_live(actions)).values()]

    def _spare_last_copy(self, found: Finding) -> Finding:
        original = found.detail.get("twin_of")
        if found.reason or not original or is_in_table(self.context.live.records([original]).get(original)):
            return found
        return Finding(
            found.action, found.row, "mapping_ended", {"why": f"its original, {original}, is gone"}
        )

    def send(self, cleared: Sequence[Finding]) -> None:
        [found] = cleared
        self.context.api.delete(found.action.lead)

    def read_back(self, actions: Sequence[Action]) -> list[Finding]:
        ids = [action.lead for action in actions]
        rows = self.context.live.records(ids)
        gone = [Finding(action) for action in actions if not is_in_table(rows.get(action.lead))]
        sent = self.query("sent_intents", gone)
        leads = {found.action.lead: sent[found.action.id]["checked"] for found in gone}
        evidence = self._downstream.narrow(self.context.live.evidence(leads), leads) if gone else {}
        return [self._deleted(f.action, sent[f.action.id]["intent"], evidence[f.action.lead]) for f in gone]

    def _deleted(self, action: Action, intent: Row, evidence: Row) -> Finding:
        late = [
            c for c in _since_check(intent, evidence["changes"]) if c["changed_fields"] != ["__nc_deleted"]
        ]
        if lost := _set_by_others(action, late):
            return Finding(action, None, *_warning([], lost))
        uses = {
            "edited": late,
            "commented on": evidence["comments"],
            "sent downstream": evidence["downstream_rows"],
        }
        if use := next((use for use, signs in uses.items() if signs), None):
            return Finding(action, None, "used_meanwhile", {"why": f"the lead was {use} as it was deleted"})
        return Finding(action)

    def record(self, landed: Sequence[Finding]) -> None:
        self.query("record_deletes", landed)

    def hit_other_row(self, action: Action, before: Row, after: Row | None) -> bool:
        return is_in_table(before) and not is_in_table(after)


def _since_check(intent: Row, changes: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    return [change for change in changes if change["audit_id"] not in intent["audit_ids"]]


def _is_our_value(action: Action, name: str, value: Any) -> bool:
    return name in action.values and (value or "") == (action.values[name] or "")


def _set_by_others(action: Action, changes: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    return {
        name: value
        for change in changes
        for name, value in change["new_values"].items()
        if not _is_our_value(action, name, value)
    }


def _replaced_by_us(action: Action, checked: Row, changes: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Our own entry shows an edit that has none: a script's, or a blank that was sent in a batch."""
    return {
        name: found
        for change in changes
        for name, value in change["new_values"].items()
        if _is_our_value(action, name, value)
        and ((found := change["old_values"].get(name, "")) or "") != (checked[name] or "")
    }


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
