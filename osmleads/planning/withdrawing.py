"""Takes decisions and answers back, with all that rests on them. What has been written is left to `undo`."""

from collections.abc import Collection

from osmleads.deciders import named_person
from osmleads.planning.approving import carry_approvals
from osmleads.planning.resolving import find_candidates, run_statement
from osmleads.standing.covering import cover_again
from osmleads.version import CODE_VERSION
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.errors import Refused
from osmleads_core.sidecar.locks import recording_lock

_IN_CURRENT_PLANS = """
    select action.id from ledger.action join ledger.plan on plan.id = plan_id
    where fingerprint = any(%(fingerprints)s) and superseded_by_plan_id is null
"""
_SENDING_PLAN = """
    select max(twin.plan_id) as plan_id from ledger.action_decision as decision
    join ledger.action on action.id = decision.action_id
    join ledger.action_state as twin on twin.fingerprint = action.fingerprint
    where decision.id = any(%s::bigint[]) and twin.outcome in ('intent', 'applied')
"""
_END_MAPPINGS = """
    update ledger.noco_lead_mapping set active = false, ended_at = now(), ended_reason = 'withdrawn', ended_by = %s
    where id = any(%s::bigint[])
"""
_REOPEN = """
    insert into ledger.reopened_candidate (candidate_id, reopened_by, note) select unnest(%s::bigint[]), %s, %s
"""


def withdraw_decisions(
    connection: Connection, by: str, decision_ids: Collection[int], *, exactly: bool = False
) -> set[int]:
    """Returns those of these rows of `action_decision` that still stood and were not sent.

    A colleague's decision that one of them overruled stands again. With `exactly`, one's own does too.
    """
    with recording_lock(connection), connection.transaction():
        [row] = run_statement(
            connection, "withdraw_decisions", ids=list(decision_ids), by=named_person(by), exactly=exactly
        )
        carry_approvals(connection, _IN_CURRENT_PLANS, {"fingerprints": row["approved_again"]})
        cover_again(connection, row["patterns_to_cover"], lapsed_too=True)
    return set(row["withdrawn"])


def why_decisions_stay(connection: Connection, decision_ids: Collection[int]) -> str:
    [sending] = connection.execute(_SENDING_PLAN, [list(decision_ids)], prepare=False)
    if plan_id := sending["plan_id"]:
        return f"it has been sent to NocoDB by plan {plan_id}, which only `osmleads undo {plan_id}` reverses"
    return "it has been decided again or taken back since"


def why_answers_stay(connection: Connection, ids: Collection[int]) -> dict[int, str]:
    """For each of these candidates whose answer cannot be taken back, the reason."""
    return _obstacles(connection, ids, _effects(connection, ids))


def _effects(connection: Connection, ids: Collection[int]) -> list[Row]:
    return run_statement(connection, "effects_of_answers", ids=list(ids)).fetchall()


def _obstacles(connection: Connection, ids: Collection[int], effects: list[Row]) -> dict[int, str]:
    built_on = "a later answer or plan has built on it; `osmleads explain` shows what became of the lead"
    reasons = {row["id"]: built_on for row in effects if row["is_built_on"]}
    for row in run_statement(connection, "written_on_answers", ids=list(ids), mapping_id=None):
        reasons[row["candidate_id"]] = _written(row["plan_id"])
    for row in find_candidates(connection, ids):
        if row["standing_answer"] is None:
            reasons[row["id"]] = (
                "its answer has been changed or taken back" if row["given_answer"] else "it has no answer"
            )
    return reasons


def withdraw_answers(connection: Connection, by: str, ids: Collection[int], note: str | None = None) -> None:
    """Asks all of them again at once, under new ids, or none.

    The mappings and tombstones that an answer ended come back. The mapping that it made ends, and unlike `detach`
    that bars no pair.
    """
    by, ids = named_person(by), list(set(ids))
    with recording_lock(connection), connection.transaction():
        effects = _effects(connection, ids)
        if reasons := _obstacles(connection, ids, effects):
            number, reason = min(reasons.items())
            raise Refused(f"Candidate {number} stays as it is, and nothing was recorded: {reason}.")
        connection.execute(_END_MAPPINGS, [by, [row["mapping_id"] for row in effects]], prepare=False)
        for mapping_id in {number for row in effects for number in row["displaced_ids"]}:
            _attach_again(connection, by, mapping_id)
        outdate_resting(connection, by, ids)
        connection.execute(_REOPEN, [ids, by, note])
        for name in ("bury_again", "unsettle_rivals", "ask_again"):
            run_statement(connection, name, ids=ids, by=by)


def withdraw_parting(connection: Connection, by: str, mapping: Row) -> None:
    """Maps a lead again that a person had detached. The caller holds the recording lock."""
    for row in run_statement(connection, "written_on_answers", ids=[], mapping_id=mapping["id"]):
        raise Refused(f"Lead {mapping['noco_record_id']} stays as it is: {_written(row['plan_id'])}.")
    run_statement(connection, "outdate_resting", ids=[], mapping_id=mapping["id"], by=by)
    _attach_again(connection, by, mapping["id"])


def outdate_resting(connection: Connection, by: str, ids: Collection[int]) -> None:
    """No action that followed from the answers to these candidates is written by the plan that has it."""
    run_statement(connection, "outdate_resting", ids=list(ids), mapping_id=None, by=by)


def _attach_again(connection: Connection, by: str, mapping_id: int) -> None:
    run_statement(connection, "attach_again", id=mapping_id, by=by, code_version=CODE_VERSION)


def _written(plan_id: int) -> str:
    return (
        f"plan {plan_id} has written what followed from the answer; "
        f"reverse that with `osmleads undo {plan_id}` first"
    )
