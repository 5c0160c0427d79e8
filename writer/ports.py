"""What the writer is given: its settings, and a read-only view of the lead table as it is now."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Protocol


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


@dataclass(frozen=True)
class LiveRow:
    id: int
    # JSON keyed by column name. It stays text, since a float would lose digits of a numeric column.
    text: str

    @cached_property
    def values(self) -> dict[str, Any]:
        values: dict[str, Any] = json.loads(self.text)
        return values

    @property
    def is_trashed(self) -> bool:
        return bool(self.values.get("__nc_deleted"))


class LiveTable(Protocol):
    """Reads PostgreSQL, because the API hides who changed a row. Rows in the trash are included."""

    def check_schema(self) -> None: ...

    def max_id(self) -> int: ...

    def rows(self, ids: Sequence[int]) -> Mapping[int, LiveRow]: ...

    def rows_after(self, record_id: int) -> Iterable[LiveRow]: ...

    def rows_changed_since(self, time: datetime) -> Iterable[LiveRow]: ...

    def evidence(self, rows: Sequence[LiveRow]) -> Mapping[int, Mapping[str, Any]]:
        """Comments, audited changes and downstream rows, as `recorded_relationships` takes them."""
        ...

    def changes(self, ids: Sequence[int]) -> Mapping[int, Sequence[Mapping[str, Any]]]:
        """The audited changes alone."""
        ...
