"""The `region` commands: which regions answer for an object."""

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace
from osmleads.cli.options import by_option


@cli.group("region")
def region_group() -> None:
    """Add regions, and choose which of them must confirm that an object is gone."""


@command(region_group, "retire")
@click.argument("region")
@by_option
@click.option("--reason", metavar="TEXT", help="Why, for the ledger.")
def retire(region: str, by: str, reason: str | None) -> Outcome:
    """Stop planning a region, and stop waiting for it to confirm absences.

    Its history and its leads stay as they are.

    \b
    Example: osmleads region retire alsace --by NAME --reason "Covered by france"
    """
    from osmleads.regions.decisions import set_retired

    changed = set_retired(open_workspace(), region, retired=True, by=by, reason=reason)
    text = (
        "is retired; the next plans of other regions no longer wait for it"
        if changed
        else "was retired already"
    )
    return Outcome({"region": region, "retired": True, "changed": changed}, f"{region} {text}.")


@command(region_group, "reinstate")
@click.argument("region")
@by_option
@click.option("--reason", metavar="TEXT", help="Why, for the ledger.")
def reinstate(region: str, by: str, reason: str | None) -> Outcome:
    """Take a retired region back into use.

    \b
    Example: osmleads region reinstate alsace --by NAME
    """
    from osmleads.regions.decisions import set_retired

    changed = set_retired(open_workspace(), region, retired=False, by=by, reason=reason)
    text = f"is in use again. Next: osmleads load osm {region}" if changed else "was not retired."
    return Outcome({"region": region, "retired": False, "changed": changed}, f"{region} {text}")


@command(region_group, "assign")
@click.argument("objects", metavar="OBJECT...", nargs=-1, required=True)
@click.option("--to", "region", metavar="REGION", help="The region that must confirm an absence.")
@click.option("--clear", is_flag=True, help="Take the assignment back.")
@by_option
@click.option("--reason", metavar="TEXT", help="Why, for the ledger.")
def assign(objects: tuple[str, ...], region: str | None, clear: bool, by: str, reason: str | None) -> Outcome:
    """Let one region alone confirm that these objects are gone, where regions overlap.

    The counts, the wait and that region's boundary still apply.

    \b
    Example: osmleads region assign node/123 way/45 --to monaco --by NAME
    """
    from osmleads.regions.decisions import assign_objects, parse_objects
    from osmleads.terminal import counted

    if clear == (region is not None):
        raise click.UsageError("Give either --to REGION or --clear.")
    named = parse_objects(objects)
    changed = assign_objects(open_workspace(), named, region, by=by, reason=reason)
    done = "Cleared the region of" if clear else f"Made {region} canonical for"
    return Outcome(
        {"region": region, "objects": len(named), "changed": changed},
        f"{done} {counted(len(named), 'object')} ({changed:,} changed). The next plan takes it up.",
    )


@command(region_group, "rename")
@click.argument("old")
@click.argument("new")
@by_option
@click.option("--reason", metavar="TEXT", help="Why, for the ledger.")
def rename(old: str, new: str, by: str, reason: str | None) -> Outcome:
    """Carry a region's history on under its new name.

    Change the name in the settings and load NEW first. OLD is retired, and NEW takes over the objects that
    only OLD saw, so that their leads are still counted and can be retired.

    \b
    Example: osmleads region rename monaco riviera --by NAME
    """
    from osmleads.regions.decisions import rename_region
    from osmleads.terminal import counted

    carried = rename_region(open_workspace(), old, new, by=by, reason=reason)
    return Outcome(
        {"region": new, "retired_region": old, "objects": carried},
        f"{old} is retired, and {new} took over {counted(carried, 'object')}. Next: osmleads plan {new}",
    )
