"""Which rows a new sample would hold, and what it would take. `samples.draw` freezes these very rows."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from math import ceil
from typing import NamedTuple

from osmleads.sampling import bounds, deciding
from osmleads.sampling.groups import Group
from osmleads.sampling.progress import as_stored
from osmleads.sampling.splitting import COLUMNS, Facet
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.errors import Refused
from osmleads_core.statements import statement

# A larger group takes several samples, so that no decision holds the ledger for long.
MAX_MEMBERS = 100_000

_REFUTED = {"given_up": "was given up", "taken_back": "was taken back"}

Attempts = dict[int, int]
"""By a row's id, the attempt that a new sample would be for it."""


class Offer(NamedTuple):
    """So many answers, if none is wrong, decide so many rows, the answered ones included."""

    accept: bool
    answers: int
    rows: int


def of_group(connection: Connection, group: Group, tolerance: float) -> list[Offer]:
    """To accept and to reject, where `draw` would draw that sample and it would save work."""
    return _offers(connection, group, free_rows(connection, group), tolerance)


def of_parts(
    connection: Connection,
    group: Group,
    by: Facet,
    parts: Sequence[Group],
    tolerance: float,
    giving_up: int | None,
) -> list[list[Offer]]:
    """The same for each of its parts, as it will be once the sample `giving_up` is given up."""
    names = [getattr(part, "min_score" if by == "score" else by) for part in parts]
    free = _free_rows(connection, group, by, sorted(names), giving_up)
    return [
        _offers(connection, part, free.get(name, {}), tolerance)
        for part, name in zip(parts, names, strict=True)
    ]


def answers_if_worthwhile(size: int, tolerance: float, attempt: int = 1) -> int | None:
    """One wrong answer multiplies the work, so a sample must save at least half of it when there is none."""
    answers = bounds.draws_needed(size, ceil(Decimal(str(tolerance)) * size), 0, attempt)
    return answers if 0 < 2 * answers <= size else None


def earlier_samples(connection: Connection, group: Group) -> list[Row]:
    """Those of exactly this group, the newest first."""
    values = {"kind": group.kind, "group_json": as_stored(group)}
    return connection.execute(statement(__file__, "samples_of_group"), values).fetchall()


def free_rows(connection: Connection, group: Group) -> Attempts:
    return _free_rows(connection, group).get(group.kind, {})


def members(connection: Connection, group: Group, accept: bool, free: Attempts) -> tuple[list[int], int]:
    """The ids of a new sample's rows, and its attempt."""
    ids = deciding.decidable(connection, group, accept, list(free))
    if not ids:
        raise Refused(
            "No sample was drawn: each of these rows is decided, needs a look of its own, or is in an open "
            "sample. Their list names its samples; go on with one, or answer the rows one by one."
        )
    attempt = max(free[number] for number in ids)
    for row in earlier_samples(connection, group):
        if attempt > 1 and row["ending"] in _REFUTED and (row["decision"] == "accepted") == accept:
            raise Refused(
                f"These rows had sample {row['id']}, which {_REFUTED[row['ending']]}, so none was drawn. "
                "Answer them one by one, or narrow their list down where it offers that."
            )
    return ids, attempt


def _offers(connection: Connection, group: Group, free: Attempts, tolerance: float) -> list[Offer]:
    if not answers_if_worthwhile(len(free), tolerance):
        return []
    if any(row["ending"] is None for row in earlier_samples(connection, group)):
        return []
    found = []
    for accept in (True, False):
        with suppress(Refused):
            ids, attempt = members(connection, group, accept, free)
            if answers := answers_if_worthwhile(len(ids), tolerance, attempt):
                found.append(Offer(accept, answers, len(ids)))
    return found


def _free_rows(
    connection: Connection,
    group: Group,
    by: Facet | None = None,
    parts: Sequence[str | float] = (),
    giving_up: int | None = None,
) -> dict[str | float, Attempts]:
    """By part. Without a facet the one part is the group's kind."""
    query = statement(__file__, "free_rows", by=by, column=COLUMNS[by] if by else "kind")
    values = group.parameters | {"parts": list(map(str, parts)), "giving_up": giving_up, "limit": MAX_MEMBERS}
    return {
        row["part"]: dict(zip(row["ids"], row["attempts"], strict=True))
        for row in connection.execute(query, values, prepare=False)
    }
