"""`export`."""

from pathlib import Path

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace
from osmleads.terminal import counted


@command(cli, "export")
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="F", help="A .csv or .geojson file."
)
@click.option("--region", metavar="R", help="Only this region's leads.")
def export_command(out: Path, region: str | None) -> Outcome:
    """Write each lead's status, as reports.lead_status has it, to a file.

    The file credits OpenStreetMap, and must do so wherever it goes. A file of that name is replaced.

    \b
    Example: osmleads export --out leads.csv
             osmleads export --out monaco.geojson --region monaco
    """
    from osmleads.reports.exporting import ATTRIBUTION, export_leads

    rows = export_leads(open_workspace(), out, region)
    hint = "" if rows else " A lead is listed once a plan has inspected it: osmleads run --all"
    return Outcome(
        {"rows": rows, "out": str(out), "attribution": ATTRIBUTION},
        f"Wrote {counted(rows, 'lead')} to {out}.{hint}",
    )
