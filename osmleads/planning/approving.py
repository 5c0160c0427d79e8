"""A person's decisions on a plan's actions. They are appended, and the newest one stands."""

from collections.abc import Collection, Mapping

from sidecar.connection import Connection, Row, scalar
from sidecar.errors import Refused, WrongCall
from sidecar.locks import recording_lock

MAX_ID = 2**63 - 1


def find_plan(connection: Connection, plan_id: int) -> Row:
    plan = connection.execute("select * from ledger.plan where id = %s", [plan_id]).fetchone()
    if plan is None:
        raise WrongCall(f"There is no plan {plan_id}; `osmleads status` shows each region's last plan.")
    return plan


def named_person(by: str) -> str:
    if not by.strip():
        raise WrongCall("A decision needs a name; pass yours with --by.")
    return by.strip()


def approve(
    connection: Connection,
    plan_id: int,
    by: str,
    *,
    kinds: Collection[str] = (),
    ids: Collection[int] = (),
    reject: bool = False,
) -> dict[str, int]:
    """Approving by kind leaves single rejections standing. Either way, what is applied stays as it is."""
    if kinds:
        plan = find_plan(connection, plan_id)
        _refuse_superseded(plan)
        if plan["kind"] == "cleanup" and not reject:
            raise Refused(
                f"Plan {plan_id} deletes leads whose objects still exist, so nothing was approved by kind. "
                f"Look at them with `osmleads review {plan_id}`, then approve them with --id or --file."
            )
        rows = connection.execute(
            """
            select action_id from ledger.action_state
            where plan_id = %s and kind = any(%s) and outcome is distinct from 'applied'
                and (%s or decision is distinct from 'rejected')
            """,
            [plan_id, list(kinds), reject],
        )
        ids = [row["action_id"] for row in rows]
    return decide_actions(connection, plan_id, by, dict.fromkeys(ids, not reject))


def decide_actions(
    connection: Connection, plan_id: int, by: str, approvals: Mapping[int, bool]
) -> dict[str, int]:
    """Records all of the decisions, or none."""
    wanted = {
        "plan_id": plan_id,
        "by": named_person(by),
        "ids": [min(action_id, MAX_ID) for action_id in approvals],
        "decisions": ["approved" if is_approved else "rejected" for is_approved in approvals.values()],
    }
    with recording_lock(connection), connection.transaction():
        _check(connection, find_plan(connection, plan_id), wanted)
        connection.execute(
            """
            insert into ledger.action_decision (action_id, decision, decided_by, action_hash)
            select action.id, wanted.decision, %(by)s, ledger.action_hash(action)
            from unnest(%(ids)s::bigint[], %(decisions)s::text[]) as wanted (action_id, decision)
            join ledger.action on action.id = wanted.action_id
            join ledger.action_state as state using (action_id)
            where state.decision is distinct from wanted.decision
            order by action.id
            """,
            wanted,
        )
        undecided = scalar(
            connection,
            "select count(*) from ledger.action_state where plan_id = %s and decision is null",
            [plan_id],
        )
    approved = sum(approvals.values())
    return {
        "plan_id": plan_id,
        "approved": approved,
        "rejected": len(approvals) - approved,
        "undecided": undecided,
    }


def _check(connection: Connection, plan: Row, wanted: Row) -> None:
    found = connection.execute(
        """
        select
            min(action_id) filter (where state.plan_id is distinct from %(plan_id)s) as stranger,
            min(action_id) filter (
                where state.outcome in ('applied', 'intent') and wanted.decision is distinct from state.decision
            ) as written,
            bool_and(state.decision is not distinct from 'rejected' and wanted.decision = 'approved') as only_retracts
        from unnest(%(ids)s::bigint[], %(decisions)s::text[]) as wanted (action_id, decision)
        left join ledger.action_state as state using (action_id)
        """,
        wanted,
    ).fetchall()[0]
    plan_id = plan["id"]
    if found["stranger"] is not None:
        raise WrongCall(
            f"Plan {plan_id} has no action {found['stranger']}, so nothing was recorded; "
            f"`osmleads review {plan_id}` lists its actions."
        )
    # Later plans leave a rejected action out, so its own plan is the only place to take the rejection back.
    if not found["only_retracts"]:
        _refuse_superseded(plan)
    if found["written"] is not None:
        raise Refused(
            f"Action {found['written']} has been sent to NocoDB, so nothing was recorded; "
            f"leave it out, or reverse it with `osmleads undo {plan_id}`."
        )
    if scalar(connection, "select ledger.actions_hash(%s)", [plan_id]) != plan["actions_hash"]:
        raise Refused(
            f"Plan {plan_id} was altered in the ledger, so nothing was recorded; plan {plan['region_id']} again."
        )


def _refuse_superseded(plan: Row) -> None:
    if newer := plan["superseded_by_plan_id"]:
        raise Refused(
            f"Plan {plan['id']} is superseded by plan {newer}, so nothing was recorded; decide that one."
        )
