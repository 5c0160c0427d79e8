"""Refreshes and deletes: writes to a lead that exists."""

from collections.abc import Sequence
from typing import Any

from osmleads_core.sidecar.connection import Row
from osmleads_writer.downstream import LateDownstream
from osmleads_writer.journal import Action, Finding, Plan
from osmleads_writer.ports import is_in_table
from osmleads_writer.window import by_others, deleted_unseen, replaced_by_us, set_by_others
from osmleads_writer.writes import ApplyContext, Writes


class _Changes(Writes):
    def __init__(self, context: ApplyContext, plan: Plan) -> None:
        super().__init__(context, plan)
        self._downstream = LateDownstream(context.connection)

    def _judge(self, actions: Sequence[Action]) -> list[Finding]:
        """Holds each lead's live row and evidence against the plan, and notes how far its audit goes."""
        live, ids = self.context.live, [action.lead for action in actions]
        entries, rows = live.count_entries(ids), live.records(ids)
        evidence = self._downstream.narrow(live.evidence(rows), rows)
        seen = [Finding(a, rows.get(a.lead), detail=evidence.get(a.lead, {})) for a in actions]
        known = {"lead_snapshot_id": self.plan.lead_snapshot_id, "waive_staleness": self.plan.kind != "sync"}
        verdicts = self.query("check_changes", seen, **known) if seen else {}
        judged = []
        for found in seen:
            verdict = verdicts[found.action.id]
            audit_ids = [change["audit_id"] for change in found.detail.get("changes", [])]
            detail = verdict["detail"] | {"audit_ids": audit_ids, "audit_entries": entries[found.action.lead]}
            judged.append(Finding(found.action, found.row, verdict["reason"], detail))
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
        return self._judge(actions)

    def send(self, cleared: Sequence[Finding]) -> None:
        leads = [found.action.lead for found in cleared]
        self.context.api.update(dict(zip(leads, self.request_rows(cleared), strict=True)))

    def read_back(self, actions: Sequence[Action]) -> list[Finding]:
        rows = self.context.live.records([action.lead for action in actions])
        found = [Finding(action, rows[action.lead]) for action in actions if action.lead in rows]
        compared = self.query("compare_refreshes", found)
        landed = [each.action for each in found if _has_landed(compared[each.action.id])]
        late = self.context.window.changes([(action, compared[action.id]["intent"]) for action in landed])
        return [self._refreshed(a, rows[a.lead], compared[a.id], late[a.lead]) for a in landed]

    def _refreshed(self, action: Action, row: Row, facts: Row, late: Sequence[Row]) -> Finding:
        sent, lacking = set(action.values), set(facts["lacking"])
        edits = set_by_others(action, late) | replaced_by_us(action, facts["checked"], late)
        lost = {name: value for name, value in edits.items() if name in sent - lacking}
        foreign = sorted(lacking | set(lost) | (set(facts["changed"]) - sent))
        return Finding(action, row, *_warning(foreign, lost))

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
        return [self._spare_last_copy(found) for found in self._judge(actions)]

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
        live = self.context.live
        trashed = live.records([action.lead for action in actions])
        if not (gone := [action for action in actions if not is_in_table(trashed.get(action.lead))]):
            return []
        sent = self.query("sent_intents", [Finding(action) for action in gone])
        late = self.context.window.changes([(action, sent[action.id]["intent"]) for action in gone])
        checked = {action.lead: sent[action.id]["checked"] for action in gone}
        deleted = {**live.as_deleted(checked), **trashed}
        unseen = {lead: deleted_unseen(row, deleted.get(lead)) for lead, row in checked.items()}
        evidence = self._downstream.narrow(live.evidence(checked), checked)
        return [self._deleted(a, late[a.lead], unseen[a.lead], evidence[a.lead]) for a in gone]

    def _deleted(self, action: Action, late: Sequence[Row], unseen: Row, evidence: Row) -> Finding:
        edits = by_others(action, late)
        if lost := set_by_others(action, edits) | unseen:
            return Finding(action, None, *_warning([], lost))
        uses = {
            "edited": edits,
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


def _has_landed(facts: Row) -> bool:
    """A row is written whole or not at all. A third value in a field is an edit on top of ours."""
    to_change = set(facts["to_change"])
    return to_change <= set(facts["changed"]) and not (to_change and to_change <= set(facts["lacking"]))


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
