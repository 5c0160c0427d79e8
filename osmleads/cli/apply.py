from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING

import click

from osmleads.cli.frame import NUMBER, Outcome, cli, command, open_workspace

if TYPE_CHECKING:
    from collections.abc import Collection, Mapping

    from osmleads_writer.result import ApplyResult, Note

_NOTES_SHOWN = 10


@command(cli, "apply")
@click.argument("plan", type=NUMBER, required=False)
@click.option("--all", "every_plan", is_flag=True, help="Every current plan that has approved actions left.")
@click.option("--dry-run", is_flag=True, help="Run every check and write nothing.")
@click.option(
    "--allow-deletes",
    type=click.IntRange(0),
    metavar="N",
    help="Allow more deletes than the limit. N is their exact number.",
)
@click.option("--no-alerts", is_flag=True, help="Send no alert, whatever goes wrong.")
def apply(
    plan: int | None, every_plan: bool, dry_run: bool, allow_deletes: int | None, no_alerts: bool
) -> Outcome:
    """Write a plan's approved actions to NocoDB.

    Each row is checked just before it is written and read back after. It is safe to stop at any moment and
    to run again.

    \b
    Example:
      osmleads apply 41 --dry-run
      osmleads apply 41
    """
    from osmleads.alerts.failures import alert_on_apply, alert_on_error
    from osmleads.jobs.applying import apply_plan

    if (plan is None) != every_plan:
        raise click.UsageError("Give either a plan's number or --all.")
    workspace = open_workspace()
    is_silent = dry_run or no_alerts
    with nullcontext() if is_silent else alert_on_error(workspace, "apply", names_its_work=not every_plan):
        result = apply_plan(workspace, plan, dry_run=dry_run, allow_deletes=allow_deletes)
    if not is_silent:
        alert_on_apply(workspace, result)
    return Outcome(result.as_json(), summary(result), result.exit_code)


def summary(result: ApplyResult) -> str:
    if not result.plan_ids and not result.stopped:
        return "No plan has approved actions left."
    plans = f"Plan{'s' * (len(result.plan_ids) > 1)} {', '.join(map(str, result.plan_ids))}"
    if result.dry_run:
        done = f"{plans}, dry run: {_count('would apply', result.would_apply_by_kind)}"
    else:
        done = f"{plans}: {_count('applied', result.applied_by_kind)}"
    skipped, failed = _count("skipped", result.skipped_by_reason), _count("failed", result.failed_by_reason)
    lines = [
        f"{done}, {skipped}, {failed}.",
        *listed("Skipped", result.skips.values()),
        *listed("Failed", result.failures.values()),
        *listed("Look at", result.warnings),
    ]
    remarks = [
        (result.put_back, f"Work that a write had wiped out is back in the table: {result.put_back:,}."),
        (result.settled, f"Settled from an earlier run: {result.settled:,}."),
        (result.already_applied, f"Applied before: {result.already_applied:,}."),
        (result.undecided, f"Undecided, and so not sent: {result.undecided:,}; see `osmleads approve`."),
        (result.outdated, f"Outdated by a later decision, and so not sent: {result.outdated:,}; plan again."),
        (result.pending, f"Approved and still to do: {result.pending:,}."),
        (result.skipped, "The next plan weighs the skipped actions again."),
        (result.failed, "The next `osmleads apply` tries the failed actions again."),
        (result.stopped, f"Stopped: {result.stopped}"),
    ]
    lines += [remark for applies, remark in remarks if applies]
    return "\n".join(lines + [f"Refused: {why}" for why in result.refused.values()])


def _count(verb: str, counts: Mapping[str, int]) -> str:
    parts = ", ".join(f"{name} {count:,}" for name, count in counts.items())
    return f"{verb} {sum(counts.values()):,}" + (f" ({parts})" if parts else "")


def listed(label: str, notes: Collection[Note]) -> list[str]:
    lines = [
        f"  {label} action {note.action_id}, {note.kind}"
        + (f" of lead {note.noco_record_id}" if note.noco_record_id else "")
        + f": {note.reason}"
        + (f" ({note.detail})" if note.detail else "")
        for note in list(notes)[:_NOTES_SHOWN]
    ]
    more = len(notes) - len(lines)
    return lines + ([f"  ... and {more:,} more, which --json lists."] if more else [])
