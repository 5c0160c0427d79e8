"""All that waits for a person, and all that was written without one, in a few lines."""

from itertools import groupby

from osmleads.config.workspace import Workspace
from osmleads.standing.approvals import list_approvals
from osmleads.terminal import counted, one_line
from osmleads.upkeep.status import read_status
from osmleads_core.sidecar.connection import Row, scalar
from osmleads_core.statements import statement

# A digest comes once a month, and must not miss an approval that ends between two.
NOTICE_DAYS = 40
NAMED_PATTERNS = 8


def read_digest(workspace: Workspace) -> Row:
    regions = read_status(workspace)["regions"]
    with workspace.connect() as connection:
        approvals = [approval for approval in list_approvals(connection) if approval["is_in_force"]]
        read_at = scalar(connection, "select now()")
        written = connection.execute(
            statement(__file__, "written_unattended"), {"days": NOTICE_DAYS}
        ).fetchall()
    lines = [
        f"Standing approval {approval['id']} ends on {approval['valid_until']}: osmleads standing add"
        for approval in approvals
        if approval["days_left"] <= NOTICE_DAYS
    ]
    tasks: dict[bool, list[str]] = {True: [], False: []}
    for name, state in regions.items():
        tasks[_is_troubled(state)] += [f"{name}: {task}" for task in state["waiting"]]
    unattended = [_unattended(list(rows)) for _, rows in groupby(written, lambda row: row["plan_id"])]
    # A long digest is cut short, so the routine comes last.
    lines += [*tasks[True], *unattended, *tasks[False]]
    in_use = [state for state in regions.values() if not state["is_retired"]]
    actions = sum(plan["undecided"] for state in in_use for plan in state["plans"] if not plan["obstacle"])
    candidates = sum(state["questions"] for state in in_use)
    title = f"{counted(actions, 'action')} and {counted(candidates, 'question')} wait for a person"
    if written:
        title += f"; {counted(sum(row['written'] for row in written), 'change')} written unattended"
    counts = {"actions": actions, "candidates": candidates, "written_unattended": written}
    return {"title": title, **counts, "lines": lines, "read_at": read_at}


def note_sent(workspace: Workspace, digest: Row) -> None:
    with workspace.connect() as connection:
        connection.execute("insert into ledger.sent_digest values (%(read_at)s)", digest)


def _unattended(patterns: list[Row]) -> str:
    """What one plan wrote, the commonest pattern first."""
    named = [
        f"{row['written']:,} {'created: ' if row['kind'] == 'create' else ''}{one_line(row['pattern'])}"
        for row in patterns[:NAMED_PATTERNS]
    ]
    if others := sum(row["written"] for row in patterns[NAMED_PATTERNS:]):
        named.append(f"{others:,} of other patterns")
    region, plan_id = patterns[0]["region"], patterns[0]["plan_id"]
    return f"{region}: Plan {plan_id} wrote unattended: {' / '.join(named)}. To reverse it: osmleads undo {plan_id}"


def _is_troubled(state: Row) -> bool:
    is_loaded = state["last_load"] and state["last_load"]["completeness_status"] == "complete"
    is_sound = is_loaded and state["is_planned"] and not state["is_too_old_for_deletes"]
    return not is_sound or any(plan["unsettled"] or plan["failed"] for plan in state["plans"])
