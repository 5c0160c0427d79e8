"""What one `apply` did."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from osmleads_writer.journal import Finding


@dataclass(frozen=True)
class Note:
    """Why an action was left, or what a person should know about one that was applied."""

    action_id: int
    kind: str
    noco_record_id: int | None
    reason: str
    detail: str


@dataclass
class ApplyResult:
    dry_run: bool = False
    plan_ids: list[int] = field(default_factory=list)
    applied_by_kind: Counter[str] = field(default_factory=Counter)
    would_apply_by_kind: Counter[str] = field(default_factory=Counter)
    skips: dict[int, Note] = field(default_factory=dict)
    failures: dict[int, Note] = field(default_factory=dict)
    warnings: list[Note] = field(default_factory=list)
    # Edits and leads that a write of ours wiped out, and that are in the table again.
    put_back: int = 0
    already_applied: int = 0
    undecided: int = 0
    # Approved actions whose grounds a later decision has taken away.
    outdated: int = 0
    # Approved actions that the run did not get to, or whose write is still in doubt.
    pending: int = 0
    # Open intents of earlier runs, of any plan.
    settled: int = 0
    refused: dict[int, str] = field(default_factory=dict)
    stopped: str | None = None
    has_written: bool = False

    @property
    def applied(self) -> int:
        return self.applied_by_kind.total()

    @property
    def would_apply(self) -> int:
        return self.would_apply_by_kind.total()

    @property
    def skipped(self) -> int:
        return len(self.skips)

    @property
    def failed(self) -> int:
        return len(self.failures)

    @property
    def skipped_by_reason(self) -> dict[str, int]:
        return dict(Counter(note.reason for note in self.skips.values()).most_common())

    @property
    def failed_by_reason(self) -> dict[str, int]:
        return dict(Counter(note.reason for note in self.failures.values()).most_common())

    @property
    def exit_code(self) -> int:
        if self.refused and not self.has_written and len(self.refused) == len(self.plan_ids):
            return 3
        return 1 if self.skips or self.failures or self.pending or self.refused or self.stopped else 0

    def count(self, event: str, found: Finding) -> None:
        """The last event of an action stands."""
        action = found.action
        if action.plan_id not in self.plan_ids:
            return
        self.has_written |= event == "intent"
        self.skips.pop(action.id, None)
        self.failures.pop(action.id, None)
        if event == "applied":
            self.applied_by_kind[action.kind] += 1
        elif event != "intent":
            (self.skips if event == "skipped" else self.failures)[action.id] = note_on(found)

    def add_put_back(self, repair: "ApplyResult") -> None:
        self.put_back += repair.applied
        self.has_written |= repair.has_written
        self.skips |= repair.skips
        self.failures |= repair.failures
        self.warnings += repair.warnings

    def as_json(self) -> dict[str, Any]:
        counts = ("applied", "skipped", "failed", "pending", "already_applied", "undecided", "settled")
        groups = ("outdated", "put_back", "applied_by_kind", "skipped_by_reason", "failed_by_reason")
        return {
            **{
                name: getattr(self, name) for name in ("plan_ids", "dry_run", *counts, "would_apply", *groups)
            },
            "skips": [vars(note) for note in self.skips.values()],
            "failures": [vars(note) for note in self.failures.values()],
            "warnings": [vars(note) for note in self.warnings],
            "refused": [{"plan_id": plan, "error": why} for plan, why in self.refused.items()],
            "stopped": self.stopped,
        }


def note_on(found: Finding) -> Note:
    action = found.action
    lead = found.row["id"] if found.row else action.noco_record_id
    return Note(action.id, action.kind, lead, found.reason or "", found.detail.get("why") or "")
