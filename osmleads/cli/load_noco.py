"""`load noco`."""

import click

from osmleads.cli.frame import Outcome, command, load, open_workspace


@command(load, "noco")
@click.option(
    "--allow-removed",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="State that up to N leads were really deleted since the last snapshot.",
)
def load_noco(allow_removed: int) -> Outcome:
    """Check the lead table's schema, then snapshot leads, comments, audit and downstream tables.

    It only reads, and needs no API token. After the first time it reads only the rows that were written.

    \b
    Example: osmleads load noco
    """
    from dataclasses import asdict

    from osmleads.jobs import loading_leads
    from osmleads.terminal import counted

    snapshot = loading_leads.load_noco(open_workspace(), allow_removed=allow_removed)
    text = (
        f"Snapshot {snapshot.snapshot_id} has {counted(snapshot.rows, 'lead')}: {snapshot.added_rows:,} new, "
        f"{snapshot.updated_rows:,} changed, {snapshot.removed_rows:,} gone. "
        f"It recorded {counted(snapshot.recorded_changes, 'change')} by others."
    )
    return Outcome(asdict(snapshot), text)
