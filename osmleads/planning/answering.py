"""Gives, changes and takes back answers to candidates, and keeps track of whose answer overruled whose."""

from collections.abc import Collection, Mapping

from osmleads.deciders import named_person
from osmleads.planning import parting, resolving, withdrawing
from osmleads.planning.approving import MAX_ID
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.locks import recording_lock
from osmleads_core.statements import statement

_OVERRULE = """
    update ledger.stored_candidate as candidate set overrules_id = given.overrules_id
    from unnest(%s::bigint[], %s::bigint[]) as given (id, overrules_id) where candidate.id = given.id
"""


def current_ids(connection: Connection, ids: Collection[int]) -> dict[int, int]:
    """A candidate whose answer was taken back is asked again under a new number."""
    values = {"ids": [min(number, MAX_ID) for number in ids]}
    found = connection.execute(statement(__file__, "current_candidates"), values, prepare=False)
    return {number: number for number in ids} | {row["id"]: row["current_id"] for row in found}


def answer(
    connection: Connection,
    by: str,
    answers: Mapping[int, str],
    note: str | None = None,
    *,
    may_overrule: bool = False,
) -> Row:
    """Each is `accept`, `reject` or `replaced`. It changes one's own answer, and with `may_overrule` anyone's."""
    by = named_person(by)
    with recording_lock(connection), connection.transaction():
        answers = _renumbered(connection, answers)
        changed = [
            row["id"]
            for row in resolving.find_candidates(connection, answers)
            if row["standing_answer"] not in (None, answers[row["id"]])
            and (may_overrule or row["reviewed_by"] == by)
        ]
        if changed:
            withdrawing.withdraw_answers(connection, by, changed, note)
            copies = current_ids(connection, changed)
            connection.execute(_OVERRULE, [list(copies.values()), list(copies)])
            answers = _renumbered(connection, answers)
        return _record(connection, by, answers, note)


def take_back(
    connection: Connection, by: str, ids: Collection[int], note: str | None = None, *, exactly: bool = False
) -> Row:
    """A colleague's answer that one of them overruled stands again.

    With `exactly`, whatever stood before the last step does: one's own answer too, or one that was taken back.
    """
    by = named_person(by)
    with recording_lock(connection), connection.transaction():
        ids = set(current_ids(connection, ids).values())
        values = {"ids": [min(number, MAX_ID) for number in ids], "exactly": exactly}
        overruled = connection.execute(statement(__file__, "overruled_answers"), values).fetchall()
        unanswered = {
            row["id"] for row in resolving.find_candidates(connection, ids) if not row["review_outcome"]
        }
        withdrawing.withdraw_answers(
            connection, by, ids - (unanswered & {row["from_id"] for row in overruled}), note
        )
        for earlier in overruled:
            [copy_id] = current_ids(connection, [earlier["from_id"]]).values()
            [was] = resolving.find_candidates(connection, [earlier["id"]])
            connection.execute(_OVERRULE, [[copy_id], [earlier["overrules_id"]]])
            why = f"it stands again, as {by} took a later step back"
            _record(connection, earlier["reviewed_by"], {copy_id: was["given_answer"]}, why)
    return {"reopened": len(ids), "standing_again": sorted(row["reviewed_by"] for row in overruled)}


def _renumbered(connection: Connection, answers: Mapping[int, str]) -> dict[int, str]:
    return {current: answers[number] for number, current in current_ids(connection, answers).items()}


def _record(connection: Connection, by: str, answers: Mapping[int, str], note: str | None) -> Row:
    acceptances = {number: word == "accept" for number, word in answers.items() if word != "replaced"}
    replaced = answers.keys() - acceptances.keys()
    result = resolving.resolve(connection, by, acceptances, note) if acceptances else {}
    return result | (parting.replace(connection, by, replaced, note) if replaced else {})
