"""All that waits for a person, in a few lines."""

from osmleads.config.workspace import Workspace
from osmleads.standing.approvals import list_approvals
from osmleads.terminal import counted
from osmleads.upkeep.status import read_status
from osmleads_core.sidecar.connection import Row

# A digest comes once a month, and must not miss an approval that ends between two.
NOTICE_DAYS = 40


def read_digest(workspace: Workspace) -> Row:
    regions = read_status(workspace)["regions"]
    with workspace.connect() as connection:
        approvals = [approval for approval in list_approvals(connection) if approval["is_in_force"]]
    lines = [
        f"Standing approval {approval['id']} ends on {approval['valid_until']}: osmleads standing add"
        for approval in approvals
        if approval["days_left"] <= NOTICE_DAYS
    ]
    # A long digest is cut short, so the troubled regions come first.
    for name, state in sorted(regions.items(), key=lambda region: not _is_troubled(region[1])):
        lines += [f"{name}: {task}" for task in state["waiting"]]
    in_use = [state for state in regions.values() if not state["is_retired"]]
    actions = sum(plan["undecided"] for state in in_use for plan in state["plans"] if not plan["obstacle"])
    candidates = sum(sum(state["open_questions"].values()) for state in in_use)
    title = f"{counted(actions, 'action')} and {counted(candidates, 'candidate')} wait for a person"
    return {"title": title, "actions": actions, "candidates": candidates, "lines": lines}


def _is_troubled(state: Row) -> bool:
    is_loaded = state["last_load"] and state["last_load"]["completeness_status"] == "complete"
    is_sound = is_loaded and state["is_planned"] and not state["is_too_old_for_deletes"]
    return not is_sound or any(plan["unsettled"] or plan["failed"] for plan in state["plans"])
