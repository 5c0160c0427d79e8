"""`explain`."""

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace


@command(cli, "explain")
@click.argument("subject", metavar="(LEAD | OBJECT | TEXT)")
def explain(subject: str) -> Outcome:
    """Tell why a lead or an OSM object stands as it does, and its history, also after a deletion.

    LEAD is a row's Id. OBJECT is node/123, n123 or the object's URL. TEXT is a part of a name, a phone or a
    site: one hit is explained, and several are listed. The row, its comments and its downstream use are
    read live if the lead table can be reached.

    \b
    Example: osmleads explain 4711
             osmleads explain node/123
             osmleads explain "Gulls Nest"
    """
    from osmleads.explain import explaining, finding

    workspace = open_workspace()
    if found := finding.search_unless_id(workspace, subject):
        if len(found.hits) > 1 or found.has_more:
            listed = {"matches": found.hits, "has_more": found.has_more}
            return Outcome(listed, finding.describe_found(subject, found))
        subject = found.hits[0]["subject"]
    story = explaining.explain(workspace, subject)
    return Outcome(story, explaining.describe_story(story))
