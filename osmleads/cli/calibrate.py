from __future__ import annotations

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace


@command(cli, "calibrate")
@click.option("--dry-run", is_flag=True, help="Show what would improve, and write nothing.")
def calibrate_command(dry_run: bool) -> Outcome:
    """Fit the score of ranks 7 and 8 to your own decisions, and write seeds/score_weights.csv.

    It needs 30 decided candidates, 5 of each answer. The file that it replaces is kept as
    score_weights.csv.before; remove the new one to return to the shipped weights.

    \b
    Example: osmleads calibrate --dry-run
    """
    from osmleads.scoring.calibrating import calibrate, describe_calibration

    result = calibrate(open_workspace(), dry_run)
    return Outcome(result, describe_calibration(result))
