from __future__ import annotations

import shlex
from pathlib import Path

import click

from osmleads.cli.frame import NUMBER, Outcome, cli, command, open_workspace


@command(cli, "review")
@click.argument("plan_id", metavar="PLAN", type=NUMBER)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="D",
    help="The folder; else reviews/plan-PLAN beside the settings.",
)
def review_command(plan_id: int, out: Path | None) -> Outcome:
    """Write a plan as a page to read, and two CSV files to decide in.

    A CSV file to which someone added anything is never overwritten.

    \b
    Example: osmleads review 41
    """
    from osmleads.review.files import review_plan

    result = review_plan(open_workspace(), plan_id, out)
    files, rows = result["files"], result["rows"]
    lines = [
        f"Plan {plan_id}: {result['counts']}.",
        f"Read {Path(files['report']).as_uri()}",
    ]
    steps = {"actions": f"approve {plan_id}", "candidates": "resolve"}
    if commands := [
        f"  osmleads {step} --by NAME --file {shlex.quote(files[name])}"
        for name, step in steps.items()
        if rows[name]
    ]:
        lines += [
            "Decide with `osmleads serve`, or write yes or no in the column `decision` and run",
            *commands,
        ]
    return Outcome(result, "\n".join(lines))
