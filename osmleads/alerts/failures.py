"""The alerts of `run` and `apply`.

An error of PostgreSQL, dbt or NocoDB can quote a lead. So only our own refusals, and errors about an extract, are told.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from osmleads.alerts.sending import send_alert
from osmleads.config.workspace import Workspace
from osmleads.terminal import counted
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_writer.result import ApplyResult

SEE_THE_LOG = "The log says why."


@contextmanager
def alert_on_error(workspace: Workspace, command: str, *, names_its_work: bool) -> Iterator[None]:
    """Who mistypes a region or a plan sees that at once, and alerts nobody."""
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        if isinstance(error, Refused):
            send_alert(workspace, f"`{command}` was refused", [str(error)])
        elif not (names_its_work and isinstance(error, WrongCall)):
            send_alert(workspace, f"`{command}` ended early", [SEE_THE_LOG])
        raise


def alert_on_regions(workspace: Workspace, regions: Mapping[str, Mapping[str, Any]]) -> None:
    """One alert for all the regions of a run that failed, were refused or have old data."""
    lines = [
        f"{name}: {trouble}" for name, run in regions.items() if (trouble := _trouble(workspace, name, run))
    ]
    if lines:
        send_alert(workspace, f"{counted(len(lines), 'region needs', 'regions need')} a look", lines)


def _trouble(workspace: Workspace, region: str, run: Mapping[str, Any]) -> str | None:
    if run["outcome"] == "refused":
        return f"refused. {run['error']}"
    if run["outcome"] == "failed":
        is_complete = run["load"] and run["load"]["completeness_status"] == "complete"
        is_loaded = is_complete or workspace.region(region).geofabrik is None
        return f"its plan failed. {SEE_THE_LOG}" if is_loaded else f"its load failed. {run['error']}"
    oldest = datetime.now(UTC) - timedelta(days=workspace.settings.safety.max_snapshot_age_days)
    if run["plan"] and (data_time := datetime.fromisoformat(run["plan"]["data_time"])) < oldest:
        return f"its newest data, of {data_time:%Y-%m-%d}, is too old for deletes. Check where its extracts come from."
    return None


def alert_on_apply(workspace: Workspace, result: ApplyResult) -> None:
    if troubles := troubles_of_apply(result.as_json()):
        send_alert(workspace, "`apply` needs a look", list(troubles.values()))


def troubles_of_apply(result: Mapping[str, Any]) -> dict[str, str]:
    """From what `apply --json` prints. A trouble keeps its key when its numbers change.

    A skipped action is routine: the next plan weighs it again.
    """
    if "error" in result:
        is_refusal = result.get("exit_code") == Refused.exit_code
        return {"error": result["error"] if is_refusal else f"It ended early. {SEE_THE_LOG}"}
    remarks = {
        "stopped": f"It was cut off with {counted(result['pending'], 'action')} to go. {SEE_THE_LOG}",
        "failed": f"{counted(result['failed'], 'write')} failed. {SEE_THE_LOG}",
        "settled": f"An earlier apply had been cut off; this one settled {counted(result['settled'], 'write')}.",
    }
    refusals = {f"plan {plan['plan_id']}": plan["error"] for plan in result["refused"]}
    return {key: remark for key, remark in remarks.items() if result[key]} | refusals
