"""What the four kinds of write have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.statements import statement
from osmleads_writer.api import NocoWriteRepository
from osmleads_writer.fields import request_row
from osmleads_writer.journal import Action, Finding, Journal, Plan, as_batch
from osmleads_writer.ports import LiveTable, Pace, Terms
from osmleads_writer.result import ApplyResult
from osmleads_writer.stopping import Stopped, StopRequest
from osmleads_writer.times import TimeTranslator
from osmleads_writer.window import WindowWatch

OUT_OF_STEP = (
    "NocoDB's API and the database of [noco] read_dsn show different rows, so no write can be proven; "
    "point both at the same table, on the primary server and not a copy. If they are, and NocoDB "
    "sets a time zone of its own, give the database the same one with ALTER DATABASE ... SET timezone."
)


@dataclass(frozen=True)
class ApplyContext:
    connection: Connection
    journal: Journal
    api: NocoWriteRepository
    live: LiveTable
    pace: Pace
    terms: Terms
    stop: StopRequest
    result: ApplyResult
    # Plans and approves the return of what our writes wiped out. Gives the plans that have such work left.
    plan_put_backs: Callable[[], Sequence[int]]

    @cached_property
    def times(self) -> TimeTranslator:
        return TimeTranslator(self.api, self.live)

    @cached_property
    def window(self) -> WindowWatch:
        return WindowWatch(self.live)

    def require_same_table(self, ids: Sequence[int]) -> None:
        """Reading a copy of the table would hide edits from the checks and writes from the read-back."""
        for start in range(0, len(ids), 100):
            some = ids[start : start + 100]
            # Someone may change a row between the two reads, but hardly each time.
            if not any(self.times.stamps_agree(some) for _ in range(3)):
                raise Stopped(OUT_OF_STEP)


class Writes(ABC):
    """One plan's actions of one kind."""

    batch_size = 1
    # Whether a request that lands twice has the effect of one.
    is_repeatable = True

    def __init__(self, context: ApplyContext, plan: Plan) -> None:
        self.context = context
        self.plan = plan

    @abstractmethod
    def check(self, actions: Sequence[Action]) -> list[Finding]:
        """Holds the live table against the plan."""

    @abstractmethod
    def send(self, cleared: Sequence[Finding]) -> None:
        """One request, whose answer proves nothing."""

    @abstractmethod
    def read_back(self, actions: Sequence[Action]) -> list[Finding]:
        """The writes that have landed. A reason on one is a warning."""

    @abstractmethod
    def record(self, landed: Sequence[Finding]) -> None:
        """Mappings, baselines and tombstones, in the transaction that journals the outcome."""

    def request_rows(self, cleared: Sequence[Finding]) -> list[dict[str, Any]]:
        rows = self.context.times.for_api([found.action.values for found in cleared])
        return [request_row(cleared[0].action.kind, row, self.context.live.shape) for row in rows]

    def require_same_table(self, actions: Sequence[Action]) -> None:
        self.context.require_same_table([action.lead for action in actions])

    def hit_other_row(self, action: Action, before: Row, after: Row | None) -> bool:
        """Whether a row that the action does not name looks as if the action had been applied to it."""
        return False

    def query(self, name: str, findings: Sequence[Finding], **more: Any) -> dict[int, Row]:
        """Runs `sql/NAME.sql` on a batch. Its rows, if it has any, are keyed by their `id`."""
        parameters = {
            "batch": as_batch(findings),
            "table": self.plan.noco_table_id,
            "run_id": self.plan.run_id,
            "rules_hash": self.plan.rules_hash,
            "code_version": self.context.terms.code_version,
        }
        cursor = self.context.connection.execute(statement(__file__, name), parameters | more)
        return {row["id"]: row for row in cursor} if cursor.description else {}

    def keep_foreign_changes(self, landed: Sequence[Finding]) -> None:
        """The journal's row passes for ours, so what someone else changed in it is recorded as theirs."""
        if edited := [found for found in landed if found.detail.get("foreign_fields")]:
            self.query("keep_foreign_changes", edited)
