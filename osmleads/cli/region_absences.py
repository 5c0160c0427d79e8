"""The `region` commands for a person's word that an object is gone."""

import click

from osmleads.cli.frame import Outcome, command, open_workspace
from osmleads.cli.options import by_option
from osmleads.cli.region import region_group


@command(region_group, "uncertain")
@click.argument("region")
def uncertain(region: str) -> Outcome:
    """List the missing objects that only a person can confirm as gone.

    These either have no position, or vanished together with many neighbours, which a damaged extract can
    cause too. The list is that of the last plan.

    \b
    Example: osmleads region uncertain monaco
    """
    from osmleads.regions.confirming_gone import uncertain_absences
    from osmleads.terminal import counted, one_line

    rows = uncertain_absences(open_workspace(), region)
    lines = [
        f"{row['osm_type']}/{row['osm_id']}  {one_line(row['name'], 40)}  "
        + ("no position" if row["lat"] is None else f"{row['lat']:.5f}, {row['lon']:.5f}")
        + f"  last seen {row['last_seen_at']:%Y-%m-%d}  "
        + (f"confirmed by {one_line(row['confirmed_by'])}" if row["confirmed_by"] else "unconfirmed")
        for row in rows
    ]
    waiting = sum(not row["confirmed_by"] for row in rows)
    lines.append(f"Unconfirmed in {region}: {counted(waiting, 'object')}.")
    if waiting:
        lines.append(f"If one is really gone: osmleads region confirm-gone {region} OBJECT --by NAME")
    return Outcome({"region": region, "unconfirmed": waiting, "objects": rows}, "\n".join(lines))


@command(region_group, "confirm-gone")
@click.argument("region")
@click.argument("objects", metavar="[OBJECT]...", nargs=-1)
@click.option("--all", "every", is_flag=True, help="All that `region uncertain` lists.")
@click.option(
    "--crowd",
    type=click.IntRange(1, 100_000),
    metavar="METRES",
    help="Also those that vanished in the same snapshot, within this distance of a named object.",
)
@click.option("--clear", is_flag=True, help="Take the confirmation back.")
@by_option
@click.option("--reason", metavar="TEXT", help="Why, for the ledger.")
def confirm_gone(
    region: str,
    objects: tuple[str, ...],
    every: bool,
    crowd: int | None,
    clear: bool,
    by: str,
    reason: str | None,
) -> Outcome:
    """Confirm that objects which vanished together, or have no position, are really gone.

    This lifts the holds vanished_together and no_position until the object is seen again. The count, the wait
    and every other hold still apply, and a delete still needs its approval.

    \b
    Example: osmleads region confirm-gone monaco node/123 --crowd 300 --by NAME --reason "Demolished"
    """
    from osmleads.regions import confirming_gone
    from osmleads.regions.decisions import parse_objects
    from osmleads.terminal import counted

    if every == bool(objects) or (every and crowd):
        raise click.UsageError(
            f"Name objects, or give --all alone; `osmleads region uncertain {region}` lists them."
        )
    named = None if every else parse_objects(objects)
    chosen, changed = confirming_gone.confirm_gone(
        open_workspace(), region, named, by=by, reason=reason, crowd_metres=crowd, clear=clear
    )
    done = "Took back the confirmation of" if clear else "Confirmed as gone:"
    return Outcome(
        {"region": region, "confirmed": not clear, "objects": len(chosen), "changed": changed},
        f"{done} {counted(len(chosen), 'object')} ({changed:,} changed). Next: osmleads plan {region}",
    )
