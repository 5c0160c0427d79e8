"""What a sample shows so far. Nothing here writes."""

from dataclasses import asdict, dataclass
from decimal import Decimal
from math import ceil
from typing import Literal

from psycopg.types.json import Jsonb

from osmleads.planning.approving import MAX_ID
from osmleads.sampling import bounds
from osmleads.sampling.groups import Group
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import WrongCall
from osmleads_core.statements import statement

# Fewer wrong answers than this can be bad luck in a good group.
FAILING_FROM = 3

State = Literal["sampling", "failing", "offered", "decided", "exhausted", "given_up", "taken_back"]


@dataclass(frozen=True)
class Sample:
    """`failing` is advice to split the group: answering on is as sound as before."""

    id: int
    group: Group
    accept: bool
    tolerance: float
    attempt: int
    drawn_by: str
    drawn_on: str
    state: State
    size: int
    """The rows that were frozen."""
    members: int
    """Those of them that are answered or, as far as is known, still open."""
    answers: int
    wrong: int
    bound: float
    """With 95% confidence, at most this share of the members is wrong."""
    answers_needed: int
    """The right answers that would bring the bound under the tolerance, or finish the group."""
    answers_needed_if_wrong: int
    """The same, after one more wrong answer."""
    shown_id: int | None
    """The candidate or action to answer now."""
    first_shown_id: int | None
    """Its number when it was first shown, which a new plan changes."""

    @property
    def rest(self) -> int:
        return self.members - self.answers

    @property
    def most_wrong_in_rest(self) -> int:
        return max(0, round(self.bound * self.members) - self.wrong)

    @property
    def is_open(self) -> bool:
        return self.state in ("sampling", "failing", "offered")


def progress(connection: Connection, sample_id: int) -> Sample:
    values = {"id": min(sample_id, MAX_ID)}
    row = connection.execute(statement(__file__, "progress"), values).fetchone()
    if row is None:
        raise WrongCall(f"There is no sample {sample_id}; draw one from a group.")
    return _weighed(row)


def samples(connection: Connection, group: Group | None = None, *, limit: int = 50) -> list[Sample]:
    """The open ones first, and then the newest. With a group, those of it, of its parts and of what it is part of."""
    values = {"kind": group and group.kind, "group_json": group and as_stored(group), "limit": limit}
    rows = connection.execute(statement(__file__, "samples"), values).fetchall()
    return [progress(connection, row["id"]) for row in rows]


def as_stored(group: Group) -> Jsonb:
    return Jsonb({name: value for name, value in asdict(group).items() if name != "kind"})


def checked_ids(connection: Connection, sample: Sample) -> list[int]:
    """The rows that were answered or skipped, in that order, under the numbers that they have now."""
    ids: list[int] = scalar(connection, statement(__file__, "checked"), {"id": sample.id})
    return ids


def covered_ids(connection: Connection, sample: Sample, *, start: int, limit: int) -> list[int]:
    """A page of the rows that were decided on it unseen."""
    values = {"id": sample.id, "start": start, "limit": limit}
    return [row["id"] for row in connection.execute(statement(__file__, "covered"), values)]


def _weighed(row: Row) -> Sample:
    size, drawn, attempt, tolerance = row["size"], row["drawn"], row["attempt"], row["tolerance"]
    answers, wrong = row["answers"], row["wrong"]
    # A member that left unseen is no error, and no member either. Until a recount, the draws tell how many did.
    members = row["members"] if row["ending"] else max(answers, min(row["members"], _still_there(row)))
    most_wrong = min(bounds.most_wrong(size, drawn, wrong, attempt), members - (answers - wrong))

    def needed(more_wrong: int) -> int:
        draws = bounds.draws_needed(size, ceil(tolerance * members), wrong + more_wrong, attempt) - drawn
        return int(max(0, min(members - answers, ceil(draws * members / size)) - more_wrong))

    if row["ending"]:
        state = row["ending"]
    elif most_wrong < tolerance * members:
        state = "offered"
    elif wrong >= FAILING_FROM and Decimal(wrong) / answers >= tolerance:
        state = "failing"
    else:
        state = "sampling"
    return Sample(
        id=row["id"],
        group=Group(row["kind"], **row["group_json"]),
        accept=row["decision"] == "accepted",
        tolerance=float(tolerance),
        attempt=attempt,
        drawn_by=row["drawn_by"],
        drawn_on=row["drawn_on"],
        state=state,
        size=size,
        members=members,
        answers=answers,
        wrong=wrong,
        bound=most_wrong / members if members else 1.0,
        answers_needed=needed(0),
        answers_needed_if_wrong=needed(1),
        shown_id=None if row["ending"] else row["shown_id"],
        first_shown_id=None if row["ending"] else row["first_shown_id"],
    )


def _still_there(row: Row) -> int:
    estimate: int = row["size"] * row["answers"] // row["drawn"] if row["drawn"] else row["size"]
    return estimate
