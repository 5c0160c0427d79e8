"""`load osm`, `load changes` and `accept-snapshot`."""

from dataclasses import asdict

import click

from osmleads.cli.frame import Outcome, cli, command, load, open_workspace
from osmleads.cli.options import by_option


@command(load, "osm")
@click.argument("region")
@click.option("--file", metavar="F", help="Read this .osm.pbf, .osm, .osm.gz or .osm.bz2; download nothing.")
@click.option("--poly", metavar="P", help="The region's boundary, as a .poly file.")
@click.option("--date", metavar="D", help="Download the extract of this day instead of the latest.")
@click.option("--as-of", metavar="T", help="The time of the data, for a file whose header has none.")
@click.option("--correct-date", is_flag=True, help="This file was loaded before under a wrong --as-of.")
def load_osm(
    region: str, file: str | None, poly: str | None, date: str | None, as_of: str | None, correct_date: bool
) -> Outcome:
    """Download or read a region's extract, validate it and load it.

    A broken or partial extract exits with 1, and no object counts as missing from it.

    \b
    Example: osmleads load osm monaco
             osmleads load osm monaco --file monaco.osm.pbf --poly monaco.poly
    """
    from osmleads.jobs import loading_osm

    result = loading_osm.load_osm(
        open_workspace(), region, file=file, poly=poly, date=date, as_of=as_of, correct_date=correct_date
    )
    return Outcome(asdict(result), result.message, exit_code=int(result.completeness_status != "complete"))


@command(load, "changes")
@click.argument("file")
@click.option("--planet", is_flag=True, help="State that the file covers the whole planet.")
def load_changes(file: str, planet: bool) -> Outcome:
    """Record which tracked objects a planet change file deletes.

    They become deleted_in_osm, which never shortens the wait before a lead is stale.

    \b
    Example: osmleads load changes 123.osc.gz --planet
    """
    from osmleads.jobs import loading_osm

    result = loading_osm.load_changes(open_workspace(), file, planet=planet)
    return Outcome(
        asdict(result),
        f"Changes read: {result.changes:,}. Deletions of tracked objects: {result.watched_deletions:,}, "
        f"of which new: {result.recorded:,}.",
    )


@command(cli, "accept-snapshot")
@click.argument("snapshot")
@by_option
@click.option("--reason", metavar="TEXT", help="Why the extract is whole although it is smaller.")
def accept_snapshot(snapshot: str, by: str, reason: str | None) -> Outcome:
    """Accept a partial snapshot as its whole region, so that it counts.

    \b
    Example: osmleads accept-snapshot belgium-14 --by NAME --reason "The region was redrawn"
    """
    from osmleads.jobs import loading_osm

    accepted = loading_osm.accept_snapshot(open_workspace(), snapshot, by=by, reason=reason)
    return Outcome(
        {"snapshot_id": accepted.id, "region": accepted.region_id, "completeness_status": "complete"},
        f"Snapshot {accepted.id} now counts as complete. Next: osmleads plan {accepted.region_id}",
    )
