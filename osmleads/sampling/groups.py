"""A group is the open rows that ask one question, in all regions. `ledger.open_row` lists them."""

from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import NamedTuple

from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.errors import WrongCall
from osmleads_core.statements import statement

ACTION_KINDS = ("create", "refresh", "delete", "restore")


@dataclass(frozen=True)
class Group:
    """A kind, a purpose and whether it is of findings make a question. Each further field narrows it."""

    kind: str
    pattern: str | None = None
    region: str | None = None
    reasons: str | None = None
    min_score: float | None = None
    max_score: float | None = None
    is_finding: bool = False
    purpose: str | None = None

    def __post_init__(self) -> None:
        if any("\0" in text for text in (self.kind, self.pattern, self.region, self.reasons) if text):
            raise WrongCall("A group's name cannot hold a NUL character; choose a group from the list.")

    @property
    def is_of_actions(self) -> bool:
        return self.kind in ACTION_KINDS

    @property
    def parameters(self) -> Row:
        """For a statement that includes `sql/in_group.sql`."""
        scores = {"min_score": self.min_score, "max_score": self.max_score}
        exact = {name: None if score is None else Decimal(str(score)) for name, score in scores.items()}
        return asdict(self) | exact


class OpenGroup(NamedTuple):
    """`rows` is the length of its list. One that waits in two regions counts in each of `rows_by_region`."""

    group: Group
    rows: int
    rows_by_region: dict[str, int]
    can_be_sampled: bool
    suggested: int = 0


def open_groups(connection: Connection, region: str | None = None) -> list[OpenGroup]:
    """Actions, questions and findings, the largest group first."""
    rows = connection.execute(statement(__file__, "open_groups"), {"region": region}, prepare=False)
    return [
        _open_group(
            Group(row["kind"], None, region, is_finding=row["is_finding"], purpose=row["purpose"]), row
        )
        for row in rows
    ]


def counted_size(connection: Connection, group: Group) -> OpenGroup | None:
    """Quick at any size, but None for a group that more than a region narrows. `rows_by_region` has all regions."""
    if (group.pattern, group.reasons, group.min_score, group.max_score) != (None,) * 4:
        return None
    found = connection.execute(statement(__file__, "counted_size"), group.parameters, prepare=False)
    counts = {row["region_id"]: row for row in found}
    own = counts.get(group.region, {"total": 0, "can_be_sampled": False, "suggested": 0})
    by_region = {region: row["total"] for region, row in counts.items() if region is not None}
    return OpenGroup(group, own["total"], by_region, own["can_be_sampled"], own["suggested"])


def row_ids(connection: Connection, group: Group, *, after: int = 0, limit: int = 100) -> list[int]:
    """A page of its candidates' or actions' ids, in order."""
    values = group.parameters | {"after": after, "limit": limit}
    # The counts know no reasons or scores, and candidates, unlike actions, are quick to scan for them.
    is_counted = group.is_of_actions or (group.reasons, group.min_score, group.max_score) == (None,) * 3
    query = statement(__file__, "row_ids", is_counted=is_counted)
    return [row["id"] for row in connection.execute(query, values, prepare=False)]


def _open_group(group: Group, row: Row) -> OpenGroup:
    return OpenGroup(
        group, row["total"], row["rows_by_region"], row["can_be_sampled"], row.get("suggested", 0)
    )
