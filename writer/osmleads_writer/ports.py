"""What the writer is given: its settings, and a read-only view of the lead table as it is now."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from osmleads_core.noco.shape import Shape
from osmleads_core.sidecar.connection import Row


@dataclass(frozen=True)
class Pace:
    create_batch: int
    update_batch: int
    timeout_seconds: float
    retries: int
    retry_wait_seconds: float
    requests_per_second: float
    settle_seconds: float


@dataclass(frozen=True)
class Terms:
    """What a plan must agree with."""

    table_id: str
    rules_hash: str
    rules_schema: str
    code_version: str
    max_snapshot_age_days: int
    allow_deletes: int | None = None


class LiveTable(Protocol):
    """Reads PostgreSQL, because the API hides who changed a row. Every read refuses a drifted schema.

    Rows are keyed by our fields, and those in the trash are included.
    """

    shape: Shape

    def max_id(self) -> int: ...

    def records(self, ids: Iterable[int]) -> Mapping[int, Row]: ...

    def added_since(self, max_id: int) -> Iterator[Row]: ...

    def changed_since_snapshot(self, snapshot_id: int | None) -> Iterator[Row]:
        """One scan of the table. It gives a row once for each change, until `forget_changes`."""
        ...

    def forget_changes(self) -> None: ...

    def likely_zones(self) -> Sequence[str]:
        """The time zones that NocoDB's connection may have, the likeliest first."""
        ...

    def api_times(self, times: Collection[str], zone: str) -> Mapping[str, tuple[str, bool]]:
        """Each stored time as the API writes it, and whether the zone has that time. Odd ones are left out."""
        ...

    def evidence(self, ids: Iterable[int]) -> Mapping[int, Row]:
        """Comments, audited changes and downstream rows, as `recorded_relationships` takes them."""
        ...

    def changes(self, ids: Iterable[int]) -> Mapping[int, Sequence[Row]]:
        """The audited changes alone."""
        ...

    def count_entries(self, ids: Iterable[int]) -> Mapping[int, int]:
        """How many writes to each lead the audit has, ours and deletions too."""
        ...

    def as_deleted(self, ids: Iterable[int]) -> Mapping[int, Row]:
        """Each lead as the audit saw it go. Only its text and its checkboxes can be relied on."""
        ...


def is_in_table(row: Row | None) -> bool:
    """Some servers delete a row, and some move it to the trash."""
    return row is not None and not row["__nc_deleted"]
