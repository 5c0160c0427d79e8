"""`explain`."""

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace


@command(cli, "explain")
@click.argument("subject", metavar="(LEAD | OBJECT | TEXT)")
def explain(subject: str) -> Outcome:
    """Tell why a lead or an OSM object stands as it does, and its history, also after a deletion.

    LEAD is a row's Id, "lead 4711" or the row's URL. OBJECT is node/123, n123 or the object's URL. TEXT is
    words of a name and address in any order, a phone, a site or an email: one hit is explained, and several
    are listed, the best first. The row, its comments and its downstream use are read live if the lead table
    can be reached.

    \b
    Example: osmleads explain 4711
             osmleads explain node/123
             osmleads explain "Gulls Nest"
    """
    from osmleads.explain import explaining, finding

    workspace = open_workspace()
    found = finding.subject_or_hits(workspace, subject)
    if isinstance(found, finding.Found):
        listed = {"matches": found.hits, "has_more": found.has_more}
        return Outcome(listed, finding.describe_found(subject, found))
    return Outcome(*explaining.explain(workspace, found))
