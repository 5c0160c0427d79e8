from __future__ import annotations

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace


@command(cli, "plan")
@click.argument("region")
@click.option("--report-only", is_flag=True, help="Record nothing; only write the review files.")
@click.option("--cleanup", metavar="PROFILE", help="Plan only the deletion of this profile's out-of-scope leads.")
def plan_command(region: str, report_only: bool, cleanup: str | None) -> Outcome:
    """Decide what should change in a region, and freeze it as a plan.

    \b
    Example: osmleads plan monaco
    """
    from osmleads.planning import plan
    from osmleads.planning.summary_text import describe_plan

    summary = plan(open_workspace(), region, report_only=report_only, cleanup_profile=cleanup)
    return Outcome(summary, describe_plan(summary))
