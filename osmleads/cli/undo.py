import click

from osmleads.cli.apply import listed
from osmleads.cli.frame import NUMBER, Outcome, cli, command, open_workspace


@command(cli, "undo")
@click.argument("plan", type=NUMBER)
def undo(plan: int) -> Outcome:
    """Make a new plan that reverses what a plan applied.

    Whatever someone has changed since is left, and listed. The new plan needs approval like any other.

    \b
    Example: osmleads undo 41
    """
    from osmleads.planning.summary_text import describe_plan
    from osmleads.planning.undoing import undo_plan
    from osmleads_writer.result import Note

    summary = undo_plan(open_workspace(), plan)
    headline, *rest = describe_plan(summary).splitlines()
    left = listed("Left", [Note(**each) for each in summary["left"]])
    return Outcome(summary, "\n".join([headline, *left, *rest]))
