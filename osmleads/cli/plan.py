from __future__ import annotations

from pathlib import Path

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace


@command(cli, "plan")
@click.argument("region")
@click.option("--report-only", is_flag=True, help="Record nothing; only write the review files.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="D",
    help="With --report-only: the folder; else reviews/report-REGION beside the settings.",
)
@click.option(
    "--cleanup", metavar="PROFILE", help="Plan only the deletion of this profile's out-of-scope leads."
)
@click.option(
    "--include-uncovered",
    is_flag=True,
    help="With --cleanup: also the leads of live businesses that the profile never covered.",
)
@click.option("--full", is_flag=True, help="Build the caches anew first, which normalises every lead again.")
def plan_command(
    region: str, report_only: bool, out: Path | None, cleanup: str | None, include_uncovered: bool, full: bool
) -> Outcome:
    """Decide what should change in a region, and freeze it as a plan.

    \b
    Example: osmleads plan monaco
    Example: osmleads plan monaco --report-only --out first-look
    """
    if out and not report_only:
        raise click.UsageError("--out goes with --report-only; for a plan, use `osmleads review PLAN --out`.")
    if include_uncovered and not cleanup:
        raise click.UsageError("--include-uncovered goes with --cleanup PROFILE.")
    from osmleads.planning import plan
    from osmleads.planning.summary_text import describe_plan
    from osmleads.review.files import plan_report

    if not report_only:
        summary = plan(
            open_workspace(), region, cleanup_profile=cleanup, include_uncovered=include_uncovered, full=full
        )
        return Outcome(summary, describe_plan(summary))
    summary = plan_report(
        open_workspace(), region, out, cleanup, include_uncovered=include_uncovered, full=full
    )
    *lines, next_step = describe_plan(summary).splitlines()
    return Outcome(summary, "\n".join([*lines, f"Read {summary['files']['report']}", next_step]))
