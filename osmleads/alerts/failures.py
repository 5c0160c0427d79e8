"""The alerts of `run` and `apply`.

An error of PostgreSQL, dbt or NocoDB can quote a lead. So only our own refusals, and errors about an extract, are told.
"""

import re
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
# These skips come from evidence that could not be read. All others come from someone's work.
SKIPS_THAT_FAIL = ("comments_unreadable", "safety_unknown")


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
        send_alert(workspace, "`apply` needs a look", troubles)


def troubles_of_apply(result: Mapping[str, Any]) -> list[str]:
    """From what `apply --json` prints. An action that was skipped for someone's work is routine."""
    if "error" in result:
        is_refusal = result.get("exit_code") == Refused.exit_code
        return [result["error"] if is_refusal else f"It ended early. {SEE_THE_LOG}"]
    unread = sum(result["skipped_by_reason"].get(reason, 0) for reason in SKIPS_THAT_FAIL)
    remarks = [
        (
            result["stopped"],
            f"It was cut off with {counted(result['pending'], 'action')} to go. {SEE_THE_LOG}",
        ),
        (result["failed"], f"{counted(result['failed'], 'write')} failed. {SEE_THE_LOG}"),
        (
            result["settled"],
            f"An earlier apply had been cut off; this one settled {counted(result['settled'], 'write')}.",
        ),
        (
            unread,
            f"It skipped {counted(unread, 'action')} for evidence that it could not read; run `osmleads doctor`.",
        ),
    ]
    return [
        *(remark for applies, remark in remarks if applies),
        *(plan["error"] for plan in result["refused"]),
        *(
            f"Look at lead {note['noco_record_id']}, a {note['kind']}: {note['reason']}; "
            f"see `osmleads explain {note['noco_record_id']}`."
            for note in result["warnings"]
        ),
    ]


def gist(trouble: str) -> str:
    """What stays of a trouble when its counts change."""
    return re.sub(r"(?<![Pp]lan )(?<!lead )\b\d[\d,.]*", "N", trouble)
