"""What NocoDB's audit tells of the window between our check of a lead and our write to it."""

import logging
import time
from collections.abc import Mapping, Sequence
from typing import Any

from osmleads_core.noco.contract import COLUMNS
from osmleads_core.sidecar.connection import Row
from osmleads_writer.fields import WRITABLE
from osmleads_writer.journal import Action
from osmleads_writer.ports import LiveTable

log = logging.getLogger("osmleads")

AUDIT_WAIT_SECONDS = 5
_GLANCE_SECONDS = 0.005
# The audit spells times and numbers its own way.
_COMPARABLE = [
    c.name for c in COLUMNS if c.name in WRITABLE["restore"] and c.db_type in ("text", "varchar", "bool")
]


class WindowWatch:
    """NocoDB audits a write after it has replied. Our own entry tells what the write replaced."""

    def __init__(self, live: LiveTable) -> None:
        self._live = live
        # Leads whose entry we gave up on, with the number of entries that they had before.
        self._overdue: dict[int, int] = {}

    def changes(self, landed: Sequence[tuple[Action, Row]]) -> dict[int, list[Row]]:
        """For each write and its intent, the lead's unexplained changes since the check, by lead."""
        # An intent that an earlier release left open has no count.
        before = {action.lead: intent.get("audit_entries", 0) for action, intent in landed}
        is_silent = bool(self._overdue) and not any(self._new_entries(self._overdue).values())
        deadline = time.monotonic() + (0 if is_silent else AUDIT_WAIT_SECONDS)
        while True:
            new, changes = self._new_entries(before), self._live.changes(before)
            late = {
                action.lead: [c for c in changes[action.lead] if c["audit_id"] not in intent["audit_ids"]]
                for action, intent in landed
            }
            if all(new[action.lead] > len(by_others(action, late[action.lead])) for action, _ in landed):
                return late
            if time.monotonic() >= deadline:
                break
            time.sleep(_GLANCE_SECONDS)
        if not is_silent and not any(new.values()):
            self._overdue = before
            log.warning("NocoDB's audit has no entry for our write, so an edit just before it is not seen.")
        return late

    def _new_entries(self, before: Mapping[int, int]) -> dict[int, int]:
        now = self._live.count_entries(before)
        return {lead: now[lead] - count for lead, count in before.items()}


def by_others(action: Action, changes: Sequence[Row]) -> list[Row]:
    return [
        change
        for change in changes
        if change["changed_fields"] != ["__nc_deleted"]
        and not any(_is_our_value(action, name, value) for name, value in change["new_values"].items())
    ]


def set_by_others(action: Action, changes: Sequence[Row]) -> dict[str, Any]:
    return {
        name: value
        for change in changes
        for name, value in change["new_values"].items()
        if not _is_our_value(action, name, value)
    }


def replaced_by_us(action: Action, checked: Row, changes: Sequence[Row]) -> dict[str, Any]:
    """Our own entry shows an edit that has none: a script's, or a blank that was sent in a batch."""
    return {
        name: found
        for change in changes
        for name, value in change["new_values"].items()
        if _is_our_value(action, name, value)
        and ((found := change["old_values"].get(name, "")) or "") != (checked[name] or "")
    }


def deleted_unseen(checked: Row, deleted: Row | None) -> dict[str, Any]:
    """The row as it went shows an edit whose own entry is late, leaves out a blank, or is never written."""
    if not deleted:
        return {}
    changed = {
        name: deleted[name] for name in _COMPARABLE if (deleted[name] or None) != (checked[name] or None)
    }
    # A lead with a value in someone's own column is never sent for deletion.
    return changed | (deleted["extra_json"] or {})


def _is_our_value(action: Action, name: str, value: Any) -> bool:
    return name in action.values and (value or "") == (action.values[name] or "")
