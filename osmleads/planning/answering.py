"""Gives, changes and takes back answers to candidates, and keeps track of whose answer overruled whose."""

from collections.abc import Collection, Mapping

from osmleads.deciders import named_person, who_and_when
from osmleads.planning import resolving, withdrawing
from osmleads.planning.approving import MAX_ID
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.errors import Refused
from osmleads_core.sidecar.locks import recording_lock

_DEEDS = {"accept": "accepted", "reject": "rejected", "replaced": "answered with a new tenant"}
_NOTE_PREDECESSOR = """
    update ledger.stored_candidate set overrules_id = %s, reopens_id = %s, takes_back_id = %s where id = %s
"""
_SAMPLED_AGAIN = """
    insert into ledger.sampled_decision (sample_id, candidate_id)
    select sample_id, %s from ledger.sampled_decision where candidate_id = %s
"""


def current_ids(connection: Connection, ids: Collection[int]) -> dict[int, int]:
    """A candidate whose answer was taken back is asked again under a new number."""
    found = resolving.run_statement(
        connection, "current_candidates", ids=[min(number, MAX_ID) for number in ids]
    )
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
        changed = []
        for row in resolving.find_candidates(connection, answers):
            was, wanted = row["standing_answer"], answers[row["id"]]
            if was in (None, wanted):
                continue
            # To reject a `reused_id` says only that one cannot tell.
            if not may_overrule and row["reviewed_by"] != by and (was, wanted) != ("reject", "replaced"):
                raise Refused(
                    f"Candidate {row['id']} was {_DEEDS[was]} {who_and_when(row['reviewed_by'], row['reviewed_at'])}. "
                    f"Nothing was recorded; to overrule that, run `osmleads resolve --reopen {row['id']}` first."
                )
            changed.append(row["id"])
        if changed:
            withdrawing.withdraw_answers(connection, by, changed, note)
            for old_id, copy_id in current_ids(connection, changed).items():
                connection.execute(_NOTE_PREDECESSOR, [old_id, None, None, copy_id])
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
        ids = [
            row["id"]
            for row in resolving.find_candidates(connection, set(current_ids(connection, ids).values()))
        ]
        steps = resolving.run_statement(connection, "overruled_answers", ids=ids, exactly=exactly).fetchall()
        answered = [step["id"] for step in steps if step["is_answered"] or not step["earlier_id"]]
        withdrawing.withdraw_answers(connection, by, answered, note)
        copies = current_ids(connection, ids)
        for step in steps:
            copy_id = copies[step["id"]]
            connection.execute(
                _NOTE_PREDECESSOR, [step["overrules_id"], step["reopens_id"], step["takes_back_id"], copy_id]
            )
            if step["earlier_id"]:
                [earlier] = resolving.find_candidates(connection, [step["earlier_id"]])
                why = f"it stands again, as {by} took a later step back"
                _record(connection, step["earlier_by"], {copy_id: earlier["given_answer"]}, why)
                connection.execute(_SAMPLED_AGAIN, [copy_id, step["earlier_id"]])
    return {"reopened": len(ids), "standing_again": sorted({step["earlier_by"] for step in steps} - {None})}


def _renumbered(connection: Connection, answers: Mapping[int, str]) -> dict[int, str]:
    return {current: answers[number] for number, current in current_ids(connection, answers).items()}


def _record(connection: Connection, by: str, answers: Mapping[int, str], note: str | None) -> Row:
    acceptances = {number: word == "accept" for number, word in answers.items() if word != "replaced"}
    replaced = answers.keys() - acceptances.keys()
    result = resolving.resolve(connection, by, acceptances, note) if acceptances else {}
    return result | (resolving.replace(connection, by, replaced, note) if replaced else {})
