"""`prune`."""

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace
from osmleads.terminal import counted


@command(cli, "prune")
@click.option(
    "--keep-months", type=click.IntRange(0, 1200), default=3, metavar="N", help="Keep the last N months [3]."
)
@click.option(
    "--drop-builds",
    is_flag=True,
    help="Also drop leftover builds, and the caches until they are next needed.",
)
@click.option("--dry-run", is_flag=True, help="Count, and remove nothing.")
def prune(keep_months: int, drop_builds: bool, dry_run: bool) -> Outcome:
    """Remove old versions of objects, old downloads and unused copies of the rules.

    It never removes a ledger row, and changes neither presence nor the next plan. A busy region is left
    alone, and the exit code is then 1.

    \b
    Example: osmleads prune --dry-run
    """
    from dataclasses import asdict

    from osmleads.upkeep import retention

    pruned = retention.prune(
        open_workspace(), keep_months=keep_months, drop_builds=drop_builds, dry_run=dry_run
    )
    parts = [
        f"{counted(pruned.object_versions, 'old version')} of objects",
        f"{counted(pruned.downloads, 'download')} ({pruned.download_bytes / 1e6:,.0f} MB)",
        f"{counted(pruned.rule_copies, 'copy', 'copies')} of the rules",
        *(["the caches", counted(len(pruned.builds), "leftover build")] if drop_builds else []),
    ]
    text = f"{'Would remove' if dry_run else 'Removed'} {', '.join(parts[:-1])} and {parts[-1]}."
    if drop_builds and not dry_run:
        text += "\nUntil the next load or plan, `serve` can neither search nor tell a lead's story."
    if pruned.busy_regions:
        text += f"\nLeft alone, being busy: {', '.join(pruned.busy_regions)}. Prune again later."
    return Outcome(asdict(pruned), text, int(bool(pruned.busy_regions)))
