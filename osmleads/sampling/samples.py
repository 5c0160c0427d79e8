"""Draws a sample, shows its rows one at a time, and decides the rest of the group on it.

Every decision goes through `approving` and `resolving`, and so past their guards.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

from osmleads.deciders import named_person
from osmleads.sampling import deciding, offers
from osmleads.sampling.groups import Group
from osmleads.sampling.progress import Sample, as_stored, progress
from osmleads.terminal import counted
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_core.sidecar.locks import recording_lock
from osmleads_core.statements import statement

_ENDINGS = {
    "decided": "has decided its rows",
    "exhausted": "has no row left",
    "given_up": "was given up",
    "taken_back": "was taken back",
}


def draw(connection: Connection, by: str, group: Group, *, accept: bool, tolerance: float) -> Sample:
    """Freezes the group in a random order; `tolerance` is the setting. A group's open sample is resumed."""
    by = named_person(by)
    if group.kind in ("delete", "restore"):
        raise Refused(f"A {group.kind} is never decided on a sample; decide them one by one.")
    if not 0 < tolerance < 1:
        raise WrongCall(f"The tolerance is {tolerance}; give a share between 0 and 1, such as 0.01.")
    with recording_lock(connection), connection.transaction():
        for row in offers.earlier_samples(connection, group):
            if row["ending"] is None:
                return _resumed(progress(connection, row["id"]), accept)
        ids, attempt = offers.members(connection, group, accept, offers.free_rows(connection, group))
        values = {
            "kind": group.kind,
            "group_json": as_stored(group),
            "decision": "accepted" if accept else "rejected",
            "tolerance": Decimal(str(tolerance)),
            "seed": secrets.token_hex(16),
            "by": by,
            "ids": ids,
            "attempt": attempt,
        }
        [drawn] = connection.execute(statement(__file__, "draw"), values, prepare=False)
        return _show_next(connection, drawn["id"], by)


def answer(connection: Connection, by: str, sample_id: int, row_id: int, *, accept: bool) -> Sample:
    """Decides the row that is shown, as `approve` or `resolve` would, and shows the next."""
    with _open_sample(connection, sample_id) as sample:
        _refuse_unless_shown(sample, row_id)
        deciding.decide_one(connection, by, sample, sample.shown_id or row_id, accept)
        return _move_on(connection, by, sample)


def move_on(connection: Connection, by: str, sample_id: int, row_id: int) -> Sample:
    """Counts the shown row as the ledger has it, and shows the next. One that is skipped counts as wrong."""
    with _open_sample(connection, sample_id) as sample:
        _refuse_unless_shown(sample, row_id)
        return _move_on(connection, by, sample)


def decide_rest(connection: Connection, by: str, sample_id: int) -> Sample:
    """Decides all members that are still open, or none. The result's `rest` is their number."""
    by = named_person(by)
    with _open_sample(connection, sample_id) as sample:
        if sample.state == "offered":
            rest = deciding.rest_of(connection, sample)
            _record(connection, by, sample, "recounted", sample.answers + len(rest))
            sample = progress(connection, sample_id)
        if sample.state == "offered":
            deciding.decide_all(connection, by, sample, rest)
            _record(connection, by, sample, "decided", sample.answers + len(rest))
            return progress(connection, sample_id)
    raise Refused(
        f"Sample {sample.id} does not yet say enough about the {counted(sample.rest, 'row')} still waiting. "
        "Nothing was decided; go on with the sample, which needs "
        f"{counted(max(1, sample.answers_needed), 'more right answer')}."
    )


def give_up(connection: Connection, by: str, sample_id: int) -> Sample:
    """Frees its unanswered rows for the samples of `splitting.parts`. The answers stand."""
    with _open_sample(connection, sample_id) as sample:
        _record(connection, named_person(by), sample, "given_up", sample.members)
        return progress(connection, sample_id)


def take_back(connection: Connection, by: str, sample_id: int) -> Row:
    """Takes back what `decide_rest` decided, but for what was sent or decided again since. Answers stand."""
    by = named_person(by)
    with recording_lock(connection), connection.transaction():
        sample = progress(connection, sample_id)
        if sample.state != "decided":
            why = _ENDINGS.get(sample.state, "is still open")
            raise Refused(f"Sample {sample.id} {why}, so there is nothing to take back.")
        taken_back, why_left = deciding.take_back_all(connection, by, sample)
        if not taken_back:
            raise Refused(f"Nothing of sample {sample.id} was taken back: {why_left or 'it decided no row'}.")
        _record(connection, by, sample, "taken_back", sample.members)
    left = sample.rest - taken_back
    return {
        "sample_id": sample.id,
        "taken_back": taken_back,
        "left": left,
        "why_left": why_left if left else None,
    }


@contextmanager
def _open_sample(connection: Connection, sample_id: int) -> Iterator[Sample]:
    with recording_lock(connection), connection.transaction():
        sample = progress(connection, sample_id)
        if not sample.is_open:
            raise Refused(
                f"Sample {sample.id} {_ENDINGS[sample.state]}, so nothing was recorded; go back to its list."
            )
        yield sample


def _resumed(sample: Sample, accept: bool) -> Sample:
    if sample.accept != accept:
        raise Refused(
            f"Sample {sample.id} was drawn to {'accept' if sample.accept else 'reject'} these rows, so none "
            "was drawn. Open it from their list, and go on with it or give it up."
        )
    return sample


def _refuse_unless_shown(sample: Sample, row_id: int) -> None:
    if row_id not in (sample.shown_id, sample.first_shown_id):
        raise Refused(
            f"Sample {sample.id} has moved on to another row; someone may have answered before you. "
            "Nothing was recorded; answer the last row of its list."
        )


def _move_on(connection: Connection, by: str, sample: Sample) -> Sample:
    by = named_person(by)
    connection.execute(statement(__file__, "count_shown"), {"id": sample.id, "by": by})
    return _show_next(connection, sample.id, by)


def _show_next(connection: Connection, sample_id: int, by: str) -> Sample:
    if scalar(connection, statement(__file__, "show_next"), {"id": sample_id}) is None:
        sample = progress(connection, sample_id)
        _record(connection, by, sample, "exhausted", sample.answers)
    return progress(connection, sample_id)


def _record(connection: Connection, by: str, sample: Sample, event: str, members: int) -> None:
    connection.execute(
        "insert into ledger.sample_event (sample_id, event, answers, wrong_answers, members, bound, recorded_by) "
        "values (%s, %s, %s, %s, %s, %s, %s)",
        [sample.id, event, sample.answers, sample.wrong, members, sample.bound, by],
    )
