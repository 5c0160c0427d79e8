"""The status in the words of `osmleads status`."""

from typing import Any

from osmleads.planning.summary_text import plan_counts
from osmleads.terminal import counted
from osmleads_core.sidecar.connection import Row


def describe_status(status: dict[str, Any]) -> str:
    if leads := status["leads"]:
        lines = [
            f"Lead table: {counted(leads['rows'], 'lead')}, read {leads['taken_at']:%Y-%m-%d %H:%M} UTC."
        ]
    else:
        lines = ["The lead table has not been read yet: osmleads load noco"]
    lines += ["An apply is running."] if status["is_applying"] else []
    lines += (
        [] if status["regions"] else ["The settings have no region; `osmleads region add` proposes some."]
    )
    for region, state in status["regions"].items():
        lines.append(f"{region}: {'; '.join(_facts(state))}")
        lines += [f"  {task}" for task in state["waiting"]]
    return "\n".join(lines)


def _facts(state: Row) -> list[str]:
    facts = [word for word in ("retired", "busy") if state[f"is_{word}"]]
    if state["data_time"]:
        facts.append(f"data of {state['data_time']:%Y-%m-%d}, {counted(state['data_age_days'], 'day')} old")
    else:
        facts.append("no data")
    for plan in state["plans"]:
        if plan["kind"] == "sync" and plan["obstacle"] != "superseded":
            done = f"{plan['applied']:,} of {plan['actions']:,} applied" if plan["actions"] else "no actions"
            rest = "".join(f", {plan[count]:,} {count}" for count in ("rejected", "skipped") if plan[count])
            counts = plan_counts(state | plan | {"actions": plan["actions_by_kind"]})
            facts += [f"plan {plan['plan_id']} of {plan['created_at']:%Y-%m-%d}: {counts}", done + rest]
    return facts if state["waiting"] or state["is_busy"] else [*facts, "nothing waits"]
