"""A page's decisions, made by the functions of `approve` and `resolve` if the page showed what stands."""

from collections import defaultdict
from collections.abc import Sequence

from osmleads.deciders import who_and_when
from osmleads.planning import answering, approving, withdrawing
from osmleads.review.page_rows import action_standing, candidate_standing
from osmleads.serve import rows
from osmleads.serve.requests import Decision
from osmleads.terminal import one_line
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_core.sidecar.locks import recording_lock

MADE_IN = "serve"
# Whether each puts back exactly what stood before the last step.
_WAYS_BACK = {"take_back": False, "undo": True}


def decide(connection: Connection, by: str, decisions: Sequence[Decision]) -> None:
    """Records all of them, or none."""
    actions, candidates = (
        {each.id: each for each in decisions if each.table == table} for table in ("action", "candidate")
    )
    if len(actions) + len(candidates) < len(decisions):
        raise WrongCall("A row is named twice, so nothing was recorded; send one decision for each.")
    with recording_lock(connection), connection.transaction():
        if actions:
            _decide_actions(connection, by, actions)
        if candidates:
            _answer_candidates(connection, by, candidates)


def _decide_actions(connection: Connection, by: str, decisions: dict[int, Decision]) -> None:
    actions = _all_of(decisions, rows.actions(connection, list(decisions)), "change")
    choices = defaultdict(list)
    for action in actions:
        decision = decisions[action["id"]]
        if decision.seen != action["seen"]:
            raise _stale(f"The change to {one_line(action['name'])}", action_standing(action))
        if decision.answer == "replaced":
            raise WrongCall(f"Change {action['id']} cannot have a new tenant; accept or reject it.")
        if decision.answer == "accept" and action["kind"] == "delete" and len(decisions) > 1:
            raise Refused("Deletes are approved one at a time, so nothing was recorded.")
        if decision.answer not in _WAYS_BACK:
            choice = approving.Choice(action["id"], decision.answer == "accept", made_in=MADE_IN)
            choices[action["plan_id"]].append(choice)
    for way, exactly in _WAYS_BACK.items():
        seen = {decisions[number].seen for number in _answered(decisions, way)}
        if seen and (left := seen - withdrawing.withdraw_decisions(connection, by, seen, exactly=exactly)):
            raise Refused(f"Nothing was taken back: {withdrawing.why_decisions_stay(connection, left)}.")
    for plan_id, of_plan in choices.items():
        approving.record_choices(connection, plan_id, by, of_plan)


def _answer_candidates(connection: Connection, by: str, decisions: dict[int, Decision]) -> None:
    _refuse_reopened(connection, list(decisions))
    candidates = _all_of(decisions, rows.candidates(connection, list(decisions)), "question")
    for candidate in candidates:
        standing = candidate_standing(candidate)
        if bool(decisions[candidate["id"]].seen) != bool(standing):
            raise _stale(f"Question {candidate['id']}", standing)
    for way, exactly in _WAYS_BACK.items():
        if ids := _answered(decisions, way):
            answering.take_back(connection, by, ids, exactly=exactly)
    answers = {number: each.answer for number, each in decisions.items() if each.answer not in _WAYS_BACK}
    answering.answer(connection, by, answers, may_overrule=True)


def _refuse_reopened(connection: Connection, ids: list[int]) -> None:
    query = "select * from ledger.reopened_candidate where candidate_id = any(%s::bigint[]) limit 1"
    for row in connection.execute(query, [ids]):
        by = who_and_when(row["reopened_by"], row["reopened_at"])
        raise _stale(f"The answer to question {row['candidate_id']}", {"deed": "taken back", "by": by})


def _answered(decisions: dict[int, Decision], answer: str) -> list[int]:
    return [number for number, decision in decisions.items() if decision.answer == answer]


def _all_of(decisions: dict[int, Decision], found: list[Row], noun: str) -> list[Row]:
    if unknown := decisions.keys() - {row["id"] for row in found}:
        raise WrongCall(f"There is no {noun} {min(unknown)}, so nothing was recorded; reload the page.")
    return found


def _stale(subject: str, standing: Row | None) -> Refused:
    what = f"was {standing['deed']} {standing['by']}" if standing else "is undecided"
    return Refused(f"{subject} {what}. Your page had not shown that, so nothing was recorded.")
