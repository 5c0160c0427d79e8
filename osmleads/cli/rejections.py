from __future__ import annotations

import click

from osmleads.cli.frame import NUMBER, Outcome, cli, command, open_workspace


@command(cli, "rejections")
@click.argument("subject", metavar="[LEAD | node/123]", required=False)
@click.option("--limit", type=NUMBER, default=50, metavar="N", help="List the newest N; else 50.")
def rejections_command(subject: str | None, limit: int) -> Outcome:
    """List the rejected and undone actions, each with the command that takes the rejection back.

    \b
    Example: osmleads rejections
    Example: osmleads rejections node/123
    """
    from osmleads.planning.rejections import describe_rejections, standing_rejections
    from osmleads.regions.decisions import parse_objects

    lead = NUMBER.convert(int(subject[:30]), None, None) if subject and subject.isdecimal() else None
    osm_object = parse_objects([subject])[0] if subject and not lead else None
    with open_workspace().connect() as connection:
        found = standing_rejections(connection, limit, lead, osm_object)
    return Outcome(found, describe_rejections(found))
