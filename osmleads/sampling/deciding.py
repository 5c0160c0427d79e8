"""A sample's decisions, made by the functions that `approve` and `resolve` use."""

from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.planning import approving, resolving, withdrawing
from osmleads.sampling.groups import Group
from osmleads.sampling.progress import Sample
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.statements import statement


def decidable(connection: Connection, group: Group, accept: bool, ids: list[int]) -> list[int]:
    """Without the candidates that compete with another of them, or whose lead or object is taken."""
    if group.is_of_actions or not accept:
        return ids
    # Asked for these two columns alone, the statement does a fraction of its work.
    judged = statement(resolving.__file__, "judge_candidates", shared=SHARED_SCHEMA)
    query = f"select id from ({judged}) as judged where acceptance_obstacle is null"
    return [row["id"] for row in connection.execute(query, {"ids": ids, "accepted_ids": []}, prepare=False)]


def rest_of(connection: Connection, sample: Sample) -> list[int]:
    ids = scalar(connection, statement(__file__, "rest"), {"id": sample.id, "kind": sample.group.kind})
    return decidable(connection, sample.group, sample.accept, ids)


def decide_one(connection: Connection, by: str, sample: Sample, row_id: int, accept: bool) -> None:
    if sample.group.is_of_actions:
        approving.decide_in_their_plans(connection, by, [approving.Choice(row_id, accept)])
    else:
        resolving.resolve(connection, by, {row_id: accept})


def decide_all(connection: Connection, by: str, sample: Sample, ids: list[int]) -> None:
    values = {
        "id": sample.id,
        "ids": ids,
        "mark": scalar(connection, "select max(id) from ledger.action_decision"),
    }
    if sample.group.is_of_actions:
        approving.decide_in_their_plans(
            connection, by, (approving.Choice(number, sample.accept) for number in ids)
        )
    else:
        resolving.resolve(connection, by, dict.fromkeys(ids, sample.accept))
    connection.execute(statement(__file__, "cover", of_actions=sample.group.is_of_actions), values)


def take_back_all(connection: Connection, by: str, sample: Sample) -> tuple[int, str | None]:
    """Returns how many were taken back, and why the others stay."""
    column = "action_decision_id" if sample.group.is_of_actions else "candidate_id"
    query = f"select array(select {column} from ledger.sampled_decision where sample_id = %s)"
    ids = set(scalar(connection, query, [sample.id]))
    if sample.group.is_of_actions:
        left = ids - withdrawing.withdraw_decisions(connection, by, ids)
        return len(ids - left), withdrawing.why_decisions_stay(connection, left) if left else None
    reasons = withdrawing.why_answers_stay(connection, ids)
    withdrawing.withdraw_answers(connection, by, ids - reasons.keys(), f"sample {sample.id} was taken back")
    return len(ids) - len(reasons), max(reasons.values(), default=None, key=lambda why: "undo" in why)
