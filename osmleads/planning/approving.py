"""A person's decisions on a plan's actions. They are appended, and `ledger.action_state` says which stands."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from osmleads.deciders import named_person, who_and_when
from osmleads.planning.summary_text import command_for_again
from osmleads.standing.covering import cover_again
from osmleads.terminal import one_line
from osmleads_core.sidecar.connection import ANALYZED_FROM, Connection, Row, scalar
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_core.sidecar.locks import recording_lock
from osmleads_core.statements import statement
from osmleads_writer.journal import MAX_PLAN_AGE

MAX_ID = 2**63 - 1
LISTED_CONFLICTS = 10


class Choice(NamedTuple):
    """`seen` is the id of the decision that its file showed, or 0. It is None on the command line."""

    action_id: int
    is_approved: bool
    seen: int | None = None
    made_in: str | None = None


def find_plan(connection: Connection, plan_id: int) -> Row:
    plan = connection.execute(
        "select *, ledger.successor(id) as successor from ledger.plan where id = %s", [plan_id]
    ).fetchone()
    if plan is None:
        raise WrongCall(f"There is no plan {plan_id}; `osmleads status` shows each region's last plan.")
    return plan


def current_plans(connection: Connection) -> list[Row]:
    """The newest ordinary plan of each region that is not retired."""
    return connection.execute(
        "select id, region_id, source_snapshot_id from ledger.plan where kind = 'sync' "
        "and superseded_by_plan_id is null "
        "and region_id not in (select region_id from ledger.retired_region) order by id"
    ).fetchall()


def approve(
    connection: Connection,
    plan_id: int,
    by: str,
    *,
    kinds: Collection[str] = (),
    ids: Collection[int] = (),
    reject: bool = False,
) -> dict[str, int]:
    """Approving by kind leaves out what is rejected, suspicious or outdated. What is applied stays as it is."""
    named_person(by)
    with recording_lock(connection):
        left_out = {}
        if kinds:
            left_out = _of_kinds(connection, find_plan(connection, plan_id), kinds, reject)
            ids = left_out.pop("ids")
        return (
            decide_actions(connection, plan_id, by, _choices(ids, reject), leave_sent=bool(kinds)) | left_out
        )


def approve_all(
    connection: Connection,
    by: str,
    *,
    kinds: Collection[str] = (),
    ids: Collection[int] = (),
    reject: bool = False,
) -> Row:
    """By kind it takes each region's current plan, and no clean-up or undo. An id may be of any plan."""
    named_person(by)
    with recording_lock(connection), connection.transaction():
        if not kinds:
            return decide_in_their_plans(connection, by, _choices(ids, reject))
        plans = current_plans(connection)
        return _total([approve(connection, plan["id"], by, kinds=kinds, reject=reject) for plan in plans])


def decide_in_their_plans(connection: Connection, by: str, choices: Iterable[Choice]) -> Row:
    """Runs in the caller's transaction, so that one refusal leaves every plan as it was."""
    by_id = {choice.action_id: choice for choice in choices}
    plans = connection.execute(
        "select plan_id, array_agg(wanted.id) as ids from unnest(%s::bigint[]) as wanted (id) "
        "left join ledger.action using (id) group by 1 order by 1 nulls first",
        [list(by_id)],
    ).fetchall()
    if plans and plans[0]["plan_id"] is None:
        raise WrongCall(f"No plan has an action {min(plans[0]['ids'])}, so nothing was recorded.")
    return _total(
        [decide_actions(connection, row["plan_id"], by, map(by_id.__getitem__, row["ids"])) for row in plans]
    )


def _choices(ids: Iterable[int], reject: bool) -> list[Choice]:
    return [Choice(min(action_id, MAX_ID), not reject) for action_id in dict.fromkeys(ids)]


def _total(results: list[dict[str, int]]) -> Row:
    counts = ("approved", "rejected", "taken_back", "sent_already", "undecided", "suspicious", "outdated")
    return {"plans": results} | {name: sum(result[name] for result in results) for name in counts}


def _of_kinds(connection: Connection, plan: Row, kinds: Collection[str], reject: bool) -> Row:
    _refuse_superseded(plan)
    if plan["kind"] == "cleanup" and not reject:
        raise Refused(
            f"Plan {plan['id']} deletes leads whose objects still exist, so nothing was approved by kind. "
            f"Look at them with `osmleads review {plan['id']}`, then approve them with --id or --file."
        )
    values = {"plan_id": plan["id"], "kinds": list(kinds), "reject": reject}
    [found] = connection.execute(statement(__file__, "actions_of_kinds"), values, prepare=False)
    return found


def decide_actions(
    connection: Connection, plan_id: int, by: str, choices: Iterable[Choice], *, leave_sent: bool = False
) -> dict[str, int]:
    """Records all of the decisions, or none. `leave_sent` passes over what has gone to NocoDB."""
    with recording_lock(connection), connection.transaction():
        counts = record_choices(connection, plan_id, by, choices, leave_sent=leave_sent)
        _refuse_altered(connection, find_plan(connection, plan_id))
        undecided = scalar(
            connection,
            "select count(*) from ledger.action_state "
            "where plan_id = %s and decision is null and outcome is distinct from 'outdated'",
            [plan_id],
        )
    return {"plan_id": plan_id, **counts, "undecided": undecided, "suspicious": 0, "outdated": 0}


def record_choices(
    connection: Connection, plan_id: int, by: str, choices: Iterable[Choice], *, leave_sent: bool = False
) -> dict[str, int]:
    """As `decide_actions`, but it reads only the chosen actions. `apply` finds an altered plan in any case."""
    by = named_person(by)
    with recording_lock(connection), connection.transaction():
        plan = find_plan(connection, plan_id)
        _weigh(connection, plan, by, choices)
        left = connection.execute(
            "delete from weighed where sent_by is not null and %s", [leave_sent]
        ).rowcount
        [counts] = connection.execute(
            """
            select
                count(*) filter (where wanted = 'approved') as approved,
                count(*) filter (where wanted = 'rejected') as rejected,
                count(*) filter (where wanted = 'approved' and standing = 'rejected') as taken_back
            from weighed
            """
        )
        _check(connection, plan, counts)
        _record(connection, plan, by)
        connection.execute("drop table choice, weighed")
    return {**counts, "sent_already": left}


def carry_approvals(connection: Connection, actions: str, parameters: Row) -> int:
    """Gives the actions whose ids the query lists the approvals that stand on their fingerprints."""
    carry = statement(__file__, "carry_approvals")
    return connection.execute(f"with carried_to as ({actions})\n{carry}", parameters).rowcount


def _weigh(connection: Connection, plan: Row, by: str, choices: Iterable[Choice]) -> None:
    connection.execute(
        "create temporary table choice (action_id bigint, is_approved boolean, seen bigint, made_in text)"
    )
    with connection.cursor().copy("copy choice from stdin") as copy:
        for choice in choices:
            copy.write_row(choice)
    connection.execute("analyze choice")
    connection.execute(
        f"create temporary table weighed as {statement(__file__, 'weigh_choices')}",
        {"by": by, "planned_at": plan["created_at"]},
    )


def _check(connection: Connection, plan: Row, counts: Row) -> None:
    plan_id = plan["id"]
    query = "select min(action_id) from weighed where plan_id is distinct from %s"
    if stranger := scalar(connection, query, [plan_id]):
        raise WrongCall(
            f"Plan {plan_id} has no action {stranger}, so nothing was recorded; "
            f"`osmleads review {plan_id}` lists its actions."
        )
    _refuse_unseen(connection, plan_id)
    # Later plans leave a rejected action out, so its own plan is the only place to take the rejection back.
    if counts["approved"] and not counts["taken_back"]:
        _refuse_superseded(plan)
    query = "select min(action_id) from weighed where wanted = 'approved' and outcome = 'outdated'"
    if not counts["taken_back"] and (outdated := scalar(connection, query)):
        raise Refused(
            f"Action {outdated} is outdated: since it was planned, an answer was taken back or another change to its "
            f"business was rejected. Nothing was recorded; leave it out, or run "
            f"`osmleads {command_for_again(plan['summary_json'])}`."
        )
    for sent in connection.execute(
        "select * from weighed where sent_by is not null order by action_id limit 1"
    ):
        raise Refused(
            f"Action {sent['action_id']} has been sent to NocoDB by plan {sent['sent_by']}, so nothing was "
            f"recorded; leave it out, or reverse it with `osmleads undo {sent['sent_by']}`."
        )


def _refuse_altered(connection: Connection, plan: Row) -> None:
    plan_id = plan["id"]
    if scalar(connection, "select ledger.actions_hash(%s)", [plan_id]) != plan["actions_hash"]:
        raise Refused(
            f"Plan {plan_id} was altered in the ledger, so nothing was recorded; plan {plan['region_id']} again."
        )


def _refuse_unseen(connection: Connection, plan_id: int) -> None:
    conflicts = connection.execute(
        statement(__file__, "unseen_decisions"),
        {"limit": LISTED_CONFLICTS},
    ).fetchall()
    if not conflicts:
        return
    lines = [
        f"Action {each['action_id']} ({each['kind']} of {one_line(each['name'])}) was {each['decision']} "
        f"{who_and_when(each['decided_by'], each['decided_at'])}{each['note']}."
        for each in conflicts
    ]
    if more := conflicts[0]["total"] - len(lines):
        lines.append(f"{more:,} more were decided otherwise too.")
    raise Refused(
        "\n".join(lines) + "\nThe file says otherwise and was made without sight of that, so nothing was "
        f"recorded. Empty those rows' decisions; or run `osmleads review {plan_id}` with another --out, and decide "
        f"in its files. To overturn a decision knowingly, use `osmleads approve {plan_id} --id`."
    )


def _record(connection: Connection, plan: Row, by: str) -> None:
    recorded = connection.execute(
        """
        insert into ledger.action_decision (action_id, decision, decided_by, action_hash, made_in)
        select action.id, wanted, %s, ledger.action_hash(action), made_in
        from weighed join ledger.action on action.id = weighed.action_id
        where is_news order by action.id
        """,
        [by],
    ).rowcount
    if recorded > ANALYZED_FROM:
        connection.execute("analyze ledger.action_decision")
    twins_in_current_plans = statement(__file__, "twins_in_current_plans")
    carry_approvals(
        connection, twins_in_current_plans, {"rules_hash": plan["rules_hash"], "max_age": MAX_PLAN_AGE}
    )
    rejected = "select array(select distinct pattern from weighed where is_news and wanted = 'rejected')"
    cover_again(connection, scalar(connection, rejected))


def _refuse_superseded(plan: Row) -> None:
    if newer := plan["successor"]:
        raise Refused(
            f"Plan {plan['id']} is superseded by plan {newer}, so nothing was recorded; decide that one."
        )
