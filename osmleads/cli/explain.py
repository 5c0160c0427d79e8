"""`explain`."""

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace


@command(cli, "explain")
@click.argument("subject", metavar="(LEAD | OBJECT)")
def explain(subject: str) -> Outcome:
    """Tell why a lead or an OSM object stands as it does, and its history, also after a deletion.

    LEAD is a row's Id. OBJECT is node/123, n123 or the object's URL. The row, its comments and its
    downstream use are read live if the lead table can be reached.

    \b
    Example: osmleads explain 4711
             osmleads explain node/123
    """
    from osmleads.operations import explaining

    story = explaining.explain(open_workspace(), subject)
    return Outcome(story, explaining.describe_story(story))
