"""What the four kinds of write have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sidecar.connection import Connection, Row
from writer.api import NocoWriteRepository
from writer.fields import in_utc
from writer.journal import SENT_BATCH, Action, Finding, Journal, Plan, as_batch
from writer.ports import LiveTable, Pace, Terms, is_in_table
from writer.result import ApplyResult
from writer.stopping import Stopped, StopRequest

OUT_OF_STEP = (
    "NocoDB's API and the database of [noco] read_dsn show different rows, so no write can be proven; "
    "point both at the same table, on the primary server and not a copy."
)


@dataclass(frozen=True)
class Desk:
    connection: Connection
    journal: Journal
    api: NocoWriteRepository
    live: LiveTable
    pace: Pace
    terms: Terms
    stop: StopRequest
    result: ApplyResult

    def require_same_table(self, ids: Sequence[int]) -> None:
        """Reading a copy of the table would hide edits from the checks and writes from the read-back."""
        for start in range(0, len(ids), 100):
            some = ids[start : start + 100]
            # Someone may change a row between the two reads, but hardly each time.
            if not any(self._agree_on(some) for _ in range(3)):
                raise Stopped(OUT_OF_STEP)

    def _agree_on(self, ids: Sequence[int]) -> bool:
        listed, rows = self.api.stamps(ids), self.live.records(ids)
        stored = {key: (in_utc(row["created_at"]), in_utc(row["updated_at"])) for key, row in rows.items()}
        # Whether the API lists a row in the trash depends on its version.
        asked = [key for key in ids if key not in rows or is_in_table(rows[key])]
        return all(listed.get(key) == stored.get(key) for key in asked)


class Writes(ABC):
    """One plan's actions of one kind."""

    batch_size = 1
    # Whether a request that lands twice has the effect of one.
    is_repeatable = True
    # Whether a batch may be sent before the one before it is read back.
    overlaps = False

    def __init__(self, desk: Desk, plan: Plan) -> None:
        self.desk = desk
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

    def look_ahead(self, actions: Sequence[Action]) -> None:
        """Does what it can of the next `check` in advance."""
        return None

    def require_same_table(self, actions: Sequence[Action]) -> None:
        self.desk.require_same_table([action.lead for action in actions])

    def hit_other_row(self, action: Action, before: Row, after: Row | None) -> bool:
        """Whether a row that the action does not name looks as if the action had been applied to it."""
        return False

    def query(self, statement: str, findings: Sequence[Finding], **more: Any) -> dict[int, Row]:
        """Runs a statement on a batch. Its rows, if it has any, are keyed by their `id`."""
        parameters = {
            "batch": as_batch(findings),
            "table": self.plan.noco_table_id,
            "run_id": self.plan.run_id,
            "rules_hash": self.plan.rules_hash,
            "code_version": self.desk.terms.code_version,
        }
        cursor = self.desk.connection.execute(statement, parameters | more)
        return {row["id"]: row for row in cursor} if cursor.description else {}

    def keep_foreign_changes(self, landed: Sequence[Finding]) -> None:
        """The journal's row passes for ours, so what someone else changed in it is recorded as theirs."""
        if edited := [found for found in landed if found.detail.get("foreign_fields")]:
            self.query(_KEEP_FOREIGN_CHANGES, edited)


_KEEP_FOREIGN_CHANGES = f"""{SENT_BATCH}
insert into ledger.lead_change (noco_table_id, noco_record_id, origin, changed_fields, old_values, new_values)
select %(table)s, row_id, 'snapshot', array_agg(name order by name),
    jsonb_object_agg(name, (coalesce(checked, '{{}}') || values_after) -> name),
    jsonb_object_agg(name, record -> name)
from sent, jsonb_array_elements_text(detail -> 'foreign_fields') as name
group by row_id
"""
