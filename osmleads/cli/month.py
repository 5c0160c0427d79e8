"""`month`."""

from __future__ import annotations

import logging
import textwrap
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from osmleads.cli.apply import apply
from osmleads.cli.digest import digest_command
from osmleads.cli.frame import Outcome, as_user_error, cli, command, open_workspace, outcome_of
from osmleads.cli.options import jobs_option
from osmleads.cli.prune import prune
from osmleads.cli.run_regions import run_command
from osmleads.cli.sidecar import backup
from osmleads.terminal import counted

if TYPE_CHECKING:
    from osmleads.config.workspace import Workspace

log = logging.getLogger("osmleads")


@command(cli, "month")
@jobs_option
@click.option("--backup-dir", metavar="D", help="Where backups go [backups, beside the settings].")
@click.option(
    "--keep-backups", type=click.IntRange(1), default=3, metavar="N", help="Keep its last N backups [3]."
)
def month(jobs: int, backup_dir: str | None, keep_backups: int) -> Outcome:
    """Run all regions, apply what is approved, back up, prune and send the digest.

    Each step runs whatever became of the last, and the exit code is 1 if any of them failed. An action that is
    skipped because someone worked on its lead is no failure. It removes only backups that it made itself.

    \b
    Example: osmleads month
             osmleads --log-format json month --backup-dir /mnt/backups --keep-backups 12
    """
    from osmleads.alerts.failures import SEE_THE_LOG
    from osmleads.alerts.sending import send_alert

    workspace = open_workspace()
    folder = Path(backup_dir).expanduser().absolute() if backup_dir else workspace.folder / "backups"
    steps: dict[str, Callable[[], Outcome]] = {
        "run": lambda: _run(jobs),
        "apply": _apply,
        "backup": lambda: _back_up(workspace, folder, keep_backups),
        "prune": lambda: outcome_of(prune),
        "digest": lambda: outcome_of(digest_command),
    }
    done = {name: _attempt(name, step) for name, step in steps.items()}
    failed = [name for name, outcome in done.items() if outcome.exit_code]
    # `run` and `apply` have sent their own alerts.
    if unreported := [name for name in failed if name in ("backup", "prune")]:
        send_alert(workspace, f"the month's {' and '.join(unreported)} failed", [SEE_THE_LOG])
    lines = [f"{name}:\n{textwrap.indent(outcome.text, '  ')}" for name, outcome in done.items()]
    lines.append(f"Failed: {', '.join(failed)}." if failed else "The month is done.")
    data = {name: outcome.data | {"exit_code": outcome.exit_code} for name, outcome in done.items()}
    exit_code = int(bool(failed))
    return Outcome(data | {"failed": failed, "exit_code": exit_code}, "\n".join(lines), exit_code)


def _attempt(name: str, step: Callable[[], Outcome]) -> Outcome:
    try:
        return step()
    except Exception as error:
        # Not even a bug in one step may cost the month its backup and its digest.
        known = as_user_error(error)
        message = str(known or f"It ended with {type(error).__name__}; the log has the details.")
        log.error("%s: %s", name, known or traceback.format_exc())
        return Outcome({"error": message}, message, known.exit_code if known else 1)


def _run(jobs: int) -> Outcome:
    from osmleads.jobs.region_run import describe_run

    ran = outcome_of(run_command, "--all", "--jobs", str(jobs))
    # Without its advice on what to do next.
    return replace(ran, text=ran.data.get("error") or describe_run(ran.data))


def _apply() -> Outcome:
    from osmleads.alerts.failures import SKIPS_THAT_FAIL

    applied = outcome_of(apply, "--all")
    result = applied.data
    if str(result["stopped"]).startswith("Interrupted"):
        # The writer took the signal for itself, but it was meant for the whole month.
        raise KeyboardInterrupt
    troubles = [result[key] for key in ("failed", "pending", "refused", "stopped")]
    has_failed = any(troubles) or result["skipped_by_reason"].keys() & set(SKIPS_THAT_FAIL)
    return applied if has_failed else replace(applied, exit_code=0)


def _back_up(workspace: Workspace, folder: Path, keep: int) -> Outcome:
    from osmleads.upkeep.rotation import next_backup, remove_old_backups

    file = next_backup(workspace, folder)
    made = outcome_of(backup, str(file))
    removed = remove_old_backups(file, keep)
    text = f"{made.text} Removed {counted(len(removed), 'older backup')}." if removed else made.text
    return Outcome(made.data | {"removed": list(map(str, removed))}, text)
