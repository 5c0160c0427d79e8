"""The home page: what waits in all regions, how each stands, and what to run next."""

from collections.abc import Iterator, Sequence

from osmleads.config.workspace import Workspace
from osmleads.serve import rows
from osmleads.terminal import counted
from osmleads.words import words
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.locks import region_is_locked
from osmleads_core.statements import statement
from osmleads_writer.guards import delete_limit
from osmleads_writer.journal import MAX_PLAN_AGE

# With more regions to load, one `run --all` is named instead.
LISTED_REGIONS = 3


def regions(connection: Connection, workspace: Workspace, only: str | None) -> Row:
    settings = workspace.settings
    found = connection.execute(
        statement(__file__, "regions"),
        {
            "regions": list(settings.regions),
            "rules_hash": workspace.rules.hash,
            "max_plan_age": MAX_PLAN_AGE,
            "max_data_age": settings.safety.max_snapshot_age_days,
        },
    ).fetchall()
    found = [region for region in found if only in (None, region["region"])]
    for region in found:
        region["is_busy"] = region_is_locked(connection, region["region"])
        region["is_old"] = (region["data_age_days"] or 0) > settings.safety.max_snapshot_age_days
    in_settings = [region for region in found if region["region"] in settings.regions]
    skips = connection.execute(
        statement(__file__, "skipped"), {"regions": [each["region"] for each in found]}
    ).fetchall()
    with_skips = {plan for row in skips for plan in row["plans"]}
    steps = [*_planning(in_settings, with_skips), *_applying(connection, found, is_all=only is None)]
    for region in found:
        plans = region.pop("plans")
        region["to_apply"] = sum(plan["to_apply"] for plan in plans)
        region["new_leads"] = [plan["summary"].get("new_leads") for plan in plans]
    skipped = [{"why": words("setback", row["reason"]), "rows": row["total"]} for row in skips]
    return {"regions": found, "steps": steps, "skipped": skipped}


def _step(text: str, *commands: str, plans: Sequence[Row] = (), is_warning: bool = False) -> Row:
    """The page can make the `plans`. The `commands` need a terminal."""
    return {"text": text, "commands": commands, "plans": plans, "is_warning": is_warning}


def _again(plan: Row) -> Row:
    summary = plan["summary"]
    return {"region": summary["region"], "plan": None if summary["kind"] == "sync" else plan["id"]}


def _applying(connection: Connection, found: list[Row], is_all: bool) -> Iterator[Row]:
    plans = [
        plan for region in found for plan in region["plans"] if plan["to_apply"] and not _is_refused(plan)
    ]
    deletes = rows.accepted_deletes(connection, [plan["id"] for plan in plans if plan["deletes_to_apply"]])
    ready = []
    for plan in plans:
        name, limit = (
            f"Plan {plan['id']} of `{plan['summary']['region']}`",
            delete_limit(plan["mapped_leads"]),
        )
        if plan["deletes_to_apply"] and plan["has_old_data"]:
            text = f"{name} would delete leads on map data that is too old, so it cannot be written. Load newer data:"
            yield _step(text, f"run {plan['summary']['region']}", is_warning=True)
        elif (accepted := deletes.get(plan["id"], 0)) > limit:
            text = (
                f"{name} has {accepted:,} approved deletes, and its limit is {limit:,}. If you mean them all:"
            )
            yield _step(text, f"apply {plan['id']} --allow-deletes {accepted}", is_warning=True)
        else:
            ready.append(plan)
    if ready:
        commands = ["apply --all"] if is_all and len(ready) > 1 else [f"apply {plan['id']}" for plan in ready]
        yield _step(
            f"{_approved(ready)} To write to NocoDB, run this, or wait for the worker if you have one:",
            *commands,
        )


def _approved(plans: list[Row]) -> str:
    def total(name: str, kind: str | None = None) -> int:
        return sum(plan[name] for plan in plans if kind in (None, plan["summary"]["kind"]))

    shares = {
        "deleting a lead": total("deletes_to_apply"),
        "part of an undo": total("to_apply", "undo"),
        "part of a clean-up": total("to_apply", "cleanup"),
    }
    among = "; ".join(f"{what}: {count:,}" for what, count in shares.items() if count)
    return (
        f"Approved and not yet written: {counted(total('to_apply'), 'change')}{f' ({among})' * bool(among)}."
    )


def _is_refused(plan: Row) -> bool:
    return bool(plan["is_too_old"] or plan["has_other_rules"])


def _planning(found: list[Row], with_skips: set[int]) -> Iterator[Row]:
    idle = [region for region in found if not region["is_busy"]]
    if empty := [region["region"] for region in idle if not region["is_loaded"] and not region["plans"]]:
        command = f"run {' '.join(empty)}" if len(empty) <= LISTED_REGIONS else "run --all"
        yield _step(
            f"{counted(len(empty), 'region')} still {'needs' if len(empty) == 1 else 'need'} map data:",
            command,
        )
    # Only `apply` plans what it puts back. Planning that again would undo the whole plan that it mends.
    plans = [plan for region in idle for plan in region["plans"] if "puts_back" not in plan["summary"]]
    refused = [
        plan
        for plan in plans
        if _is_refused(plan) and (plan["to_apply"] or plan["summary"]["kind"] == "sync")
    ]
    outdated = [plan for plan in plans if plan["outdated"]]
    skipping = [plan for plan in plans if plan["id"] in with_skips and not plan["to_apply"]]
    answered = [region for region in idle if region["answers"]]
    unplanned = [region for region in idle if region["is_loaded"] and not region["is_planned"]]
    reasons = [
        answered
        and f"A new plan turns {counted(sum(each['answers'] for each in answered), 'answer')} into changes.",
        unplanned and "New map data has come in.",
        refused
        and f"{counted(len(refused), 'plan')} cannot be written: over {MAX_PLAN_AGE.days} days old, or made under "
        "other rules.",
        outdated
        and f"A later decision has overtaken {counted(sum(plan['outdated'] for plan in outdated), 'change')}, "
        "which will not be written.",
        skipping and "A new plan looks anew at what `apply` skipped.",
    ]
    due = [{"region": region["region"], "plan": None} for region in answered + unplanned]
    if due := due + list(map(_again, refused + outdated + skipping)):
        text = " ".join(
            [*(reason for reason in reasons if isinstance(reason, str)), "Your decisions carry over."]
        )
        yield _step(text, plans=due, is_warning=bool(refused or outdated))
