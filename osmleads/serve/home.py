"""The home page: what waits in all regions, how each stands, and what to run next."""

from collections.abc import Iterator

from osmleads.config.workspace import Workspace
from osmleads.planning.summary_text import command_for_again
from osmleads.serve import rows
from osmleads.terminal import counted
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.locks import region_is_locked
from osmleads_core.statements import statement
from osmleads_writer.guards import delete_limit
from osmleads_writer.journal import MAX_PLAN_AGE

# With more regions to plan, one `run --all` is named instead.
LISTED_PLANS = 3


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
    steps = [*_applying(connection, found, is_all=only is None), *_planning(in_settings)]
    for region in found:
        plans = region.pop("plans")
        region["to_apply"] = sum(plan["to_apply"] for plan in plans)
        region["new_leads"] = [plan["summary"].get("new_leads") for plan in plans]
    return {"regions": found, "steps": steps}


def _step(text: str, *commands: str, is_warning: bool = False) -> Row:
    return {"text": text, "commands": commands, "is_warning": is_warning}


def _applying(connection: Connection, found: list[Row], is_all: bool) -> Iterator[Row]:
    plans = [
        plan for region in found for plan in region["plans"] if plan["to_apply"] and not _is_refused(plan)
    ]
    deletes = rows.accepted_deletes(connection, [plan["id"] for plan in plans if plan["deletes_to_apply"]])
    ready = []
    for plan in plans:
        name, limit = f"Plan {plan['id']} of {plan['summary']['region']}", delete_limit(plan["mapped_leads"])
        if plan["deletes_to_apply"] and plan["has_old_data"]:
            text = f"{name} has deletes on data that is too old, so apply refuses it. Load a newer extract."
            yield _step(text, f"run {plan['summary']['region']}", is_warning=True)
        elif (accepted := deletes.get(plan["id"], 0)) > limit:
            text = (
                f"{name} has {accepted:,} accepted deletes, and its limit is {limit:,}. If you mean them all:"
            )
            yield _step(text, f"apply {plan['id']} --allow-deletes {accepted}", is_warning=True)
        else:
            ready.append(plan)
    if ready:
        commands = ["apply --all"] if is_all and len(ready) > 1 else [f"apply {plan['id']}" for plan in ready]
        total = counted(sum(plan["to_apply"] for plan in ready), "accepted action")
        yield _step(f"Write {total} to NocoDB.", *commands)


def _is_refused(plan: Row) -> bool:
    return bool(plan["is_too_old"] or plan["has_other_rules"])


def _planning(found: list[Row]) -> Iterator[Row]:
    idle = [region for region in found if not region["is_busy"]]
    if empty := [region["region"] for region in idle if not region["is_loaded"] and not region["plans"]]:
        command = f"run {' '.join(empty)}" if len(empty) <= LISTED_PLANS else "run --all"
        yield _step(f"Load and plan {counted(len(empty), 'new region')}.", command)
    refused = [
        plan["summary"]
        for region in idle
        for plan in region["plans"]
        if _is_refused(plan) and (plan["to_apply"] or plan["summary"]["kind"] == "sync")
    ]
    if refused:
        text = (
            f"Apply refuses {counted(len(refused), 'plan')}, over {MAX_PLAN_AGE.days} days old or made under "
            "other rules. Plan again; decisions carry over."
        )
        yield _step(text, *_few([command_for_again(summary) for summary in refused]), is_warning=True)
    if outdated := [plan for region in idle for plan in region["plans"] if plan["outdated"]]:
        text = (
            f"A later decision has outdated {counted(sum(plan['outdated'] for plan in outdated), 'action')}, "
            "which apply leaves out. Plan again; decisions carry over."
        )
        yield _step(text, *_few([command_for_again(plan["summary"]) for plan in outdated]), is_warning=True)
    if due := [
        region for region in idle if region["answers"] or (region["is_loaded"] and not region["is_planned"])
    ]:
        answers = sum(region["answers"] for region in due)
        text = f"Plan again, to act on {counted(answers, 'answer')}." if answers else "Plan the new data."
        yield _step(text, *_few([f"plan {region['region']}" for region in due]))


def _few(commands: list[str]) -> list[str]:
    return commands if len(commands) <= LISTED_PLANS else ["run --all"]
