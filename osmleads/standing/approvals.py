"""Gives, lists and revokes standing approvals."""

import unicodedata
from collections.abc import Sequence
from datetime import UTC, date, datetime

from osmleads.config.workspace import Workspace
from osmleads.deciders import named_person, who_and_when
from osmleads.planning.approving import current_plans
from osmleads.standing.covering import cover_plan
from osmleads.terminal import counted, one_line
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import WrongCall
from osmleads_core.sidecar.locks import recording_lock
from osmleads_core.statements import statement

MAX_DAYS = 366


def add_approval(
    workspace: Workspace,
    by: str,
    *,
    creates: Sequence[str],
    refreshes: Sequence[str],
    regions: Sequence[str],
    cap: int,
    until: date,
    reason: str | None,
) -> Row:
    """It also covers the plans that wait now."""
    by, named = named_person(by), {"create": _patterns(creates), "refresh": _patterns(refreshes)}
    if not any(named.values()):
        raise WrongCall("Name patterns with --create or --refresh; `osmleads standing patterns` lists them.")
    if not 0 <= (until - datetime.now(UTC).date()).days <= MAX_DAYS:
        raise WrongCall(f"--until {until} is not within the next {MAX_DAYS} days, so nothing was recorded.")
    for region in regions:
        workspace.region(region)
    with workspace.connect() as connection, recording_lock(connection), connection.transaction():
        approval_id = scalar(
            connection,
            "insert into ledger.standing_approval "
            "(create_patterns, refresh_patterns, region_ids, cap, valid_until, given_by, reason) "
            "values (%s, %s, %s, %s, %s, %s, %s) returning id",
            [*named.values(), sorted(set(regions)) or None, cap, until, by, reason],
        )
        plans = [
            {
                "plan_id": plan["id"],
                **cover_plan(connection, plan["id"], plan["region_id"], plan["source_snapshot_id"]),
            }
            for plan in current_plans(connection)
        ]
        unseen = [
            row["named"]
            for kind, patterns in named.items()
            for row in connection.execute(
                statement(__file__, "unseen_patterns"), {"kind": kind, "patterns": patterns}
            )
        ]
    return {"approval_id": approval_id, "plans": plans, "unseen_patterns": unseen}


def _patterns(given: Sequence[str]) -> list[str]:
    patterns = [" ".join(unicodedata.normalize("NFC", pattern).split()) for pattern in given]
    if not all(patterns):
        raise WrongCall("A pattern is blank, so nothing was recorded; '*' stands for all.")
    return list(dict.fromkeys(patterns))


def revoke_approval(connection: Connection, approval_id: int, by: str) -> bool:
    """What it approved and is not sent yet waits for a person again. False if it was revoked before."""
    by = named_person(by)
    with recording_lock(connection):
        if not scalar(
            connection, "select count(*) from ledger.standing_approval where id = %s", [approval_id]
        ):
            raise WrongCall(
                f"There is no standing approval {approval_id}; `osmleads standing list` shows them."
            )
        revoked = connection.execute(
            "update ledger.standing_approval set revoked_by = %s, revoked_at = now() "
            "where id = %s and revoked_at is null",
            [by, approval_id],
        )
    return bool(revoked.rowcount)


def list_approvals(connection: Connection) -> list[Row]:
    return connection.execute(statement(__file__, "list_approvals"), {}).fetchall()


def waiting_patterns(connection: Connection) -> list[Row]:
    return connection.execute(
        """
        select kind, pattern, sum(count)::bigint as actions, max(count) as most_in_a_plan
        from (
            select kind, pattern, count(*) from ledger.open_row
            where kind in ('create', 'refresh') and can_be_sampled group by kind, pattern, plan_id
        ) as by_plan
        group by kind, pattern order by kind, actions desc, pattern
        """
    ).fetchall()


def describe_approval(approval: Row) -> str:
    if approval["revoked_at"]:
        state = f"revoked {who_and_when(approval['revoked_by'], approval['revoked_at'])}"
    else:
        state = (
            f"{'in force until' if approval['is_in_force'] else 'expired after'} {approval['valid_until']}"
        )
    lines = [
        f"Standing approval {approval['id']}, {state}",
        f"  Given {who_and_when(approval['given_by'], approval['given_at'])}"
        + (f": {one_line(approval['reason'], 200)}" if approval["reason"] else ""),
        f"  At most {counted(approval['cap'], 'action')} a plan, in "
        f"{', '.join(approval['region_ids'] or ['every region'])}; {approval['applied']:,} written so far",
    ]
    for kind in ("create", "refresh"):
        lines += [f"  {kind}: {one_line(pattern, 200)}" for pattern in approval[f"{kind}_patterns"]]
    return "\n".join(lines)
