"""`region add`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from osmleads.cli.frame import Outcome, command, open_workspace
from osmleads.cli.options import DEFAULT_JOBS
from osmleads.cli.region import region_group
from osmleads.terminal import as_table, counted, in_bytes, in_time

if TYPE_CHECKING:
    from osmleads.config.workspace import Workspace
    from osmleads.regions.adding import Addition


@command(region_group, "add")
@click.argument("ids", metavar="[GEOFABRIK_ID]...", nargs=-1)
@click.option(
    "--profile",
    "profiles",
    multiple=True,
    metavar="P...",
    help="Their profiles; else those of all other regions.",
)
@click.option("--dry-run", is_flag=True, help="Only show the estimates.")
def add(ids: tuple[str, ...], profiles: tuple[str, ...], dry_run: bool) -> Outcome:
    """Write the settings of a country, or of each country of a continent.

    Without an id it only proposes the countries in which the table has OSM leads. It downloads no extract, and
    says how much the first run will download, and what disk and time that run will take. For that it takes a
    snapshot of the lead table, as `load noco` does.

    \b
    Example: osmleads region add
             osmleads region add europe us/vermont --profile luxeillum
    """
    from osmleads.regions.adding import add_regions
    from osmleads.regions.forecast import peak_bytes

    workspace = open_workspace()
    addition = add_regions(workspace, ids, profiles, dry_run=dry_run)
    forecasts = [region.forecast for region in addition.regions.values()]
    regions = {
        name: {
            "geofabrik": region.entry.path,
            **asdict(region.forecast.leads),
            "yearly_extracts": region.forecast.yearly_extracts,
            "download_bytes": region.forecast.download_bytes,
            "disk_bytes": peak_bytes([region.forecast]),
            "seconds": region.forecast.seconds,
        }
        for name, region in addition.regions.items()
    }
    totals = {
        "download_bytes": sum(each.download_bytes for each in forecasts),
        "disk_bytes": peak_bytes(forecasts, DEFAULT_JOBS),
        "seconds": sum(each.seconds for each in forecasts),
    }
    rows = [
        (
            name,
            row.get("osm_leads"),
            _years([day.year for day in row.get("yearly_extracts", [])]),
            *map(in_bytes, (row["download_bytes"], row["disk_bytes"])),
            in_time(row["seconds"]),
        )
        for name, row in [*regions.items(), *([("in all", totals)] if len(regions) > 1 else [])]
    ]
    table = (
        as_table(("region", "OSM leads", "old extracts", "download", "disk", "time"), rows) if rows else []
    )
    lines = [*table, *_remarks(workspace, addition), *_next_step(workspace, addition, is_proposal=not ids)]
    others = {
        key: getattr(addition, key) for key in ("profiles", "present", "left_out", "overlaps", "is_written")
    }
    unplaced = [{"country": code, "osm_leads": count} for code, count in addition.unplaced_leads.items()]
    return Outcome({"regions": regions, **totals, **others, "unplaced_leads": unplaced}, "\n".join(lines))


def _years(years: list[int]) -> str:
    return " to ".join(map(str, sorted({min(years), max(years)}))) if years else ""


def _remarks(workspace: Workspace, addition: Addition) -> list[str]:
    from osmleads.regions.disks import Disks

    lines = []
    if forecasts := [region.forecast for region in addition.regions.values()]:
        disks = Disks(workspace)
        lines.append(
            "Disk and time are estimates for the first run on two cores. The downloads take extra time."
        )
        if shortage := disks.shortage(disks.needs(forecasts, DEFAULT_JOBS)):
            lines.append(f"That needs {shortage}. `run` will refuse each region that does not fit.")
        if not disks.sees_the_sidecar:
            needed = in_bytes(
                sum(each.sidecar_bytes for each in forecasts) + max(e.build_bytes for e in forecasts)
            )
            lines.append(f"osmleads cannot see the sidecar's disk, so check that it has {needed} free.")
    if addition.left_out:
        lines.append(f"Left out, since they repeat other extracts: {', '.join(addition.left_out)}.")
    lines += [
        f"{rest} holds {part}, so that part will be loaded and planned twice."
        for part, rest in addition.overlaps
    ]
    if addition.present:
        lines.append(f"In the settings already, and left as they are: {', '.join(addition.present)}.")
    for code, count in addition.unplaced_leads.items():
        where = (
            f"in {code}, which the index does not name; add the extract that holds it"
            if code
            else "without a country"
        )
        lines.append(f"Not placed: {counted(count, 'OSM lead')} {where}.")
    return lines


def _next_step(workspace: Workspace, addition: Addition, *, is_proposal: bool) -> list[str]:
    if addition.is_written:
        added = counted(len(addition.regions), "region")
        forecasts = {name: region.forecast for name, region in addition.regions.items()}
        trial = min(
            forecasts, key=lambda name: (not forecasts[name].leads.osm_leads, forecasts[name].seconds)
        )
        return [
            f"Added {added} to {workspace.path}. Next, try a small one: osmleads run {trial} --report-only"
        ]
    if not addition.regions:
        has_none = is_proposal and not addition.present
        return [
            "Nothing to add." + has_none * " Name an extract: osmleads region add monaco --profile luxeillum"
        ]
    ids = " ".join(region.entry.id for region in addition.regions.values())
    profiles = " ".join(addition.profiles) or "PROFILE  # `osmleads profile list` shows them"
    return [f"Nothing was written. To add them: osmleads region add {ids} --profile {profiles}"]
