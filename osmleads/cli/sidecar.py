"""`sidecar backup`, `sidecar restore` and `sidecar stop`."""

from pathlib import Path

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace
from osmleads.terminal import counted


@cli.group("sidecar")
def sidecar_group() -> None:
    """Back up, restore or stop the sidecar."""


@command(sidecar_group, "backup")
@click.argument("file")
def backup(file: str) -> Outcome:
    """Write the ledger and the raw data to a new file, as they are at one moment.

    Other commands can run meanwhile. The file holds the leads' contact data, and only you can read it.

    \b
    Example: osmleads sidecar backup sidecar-2026-07.dump
    """
    from osmleads.upkeep import backups

    made = backups.back_up(open_workspace(), Path(file).expanduser().absolute())
    return Outcome(made, f"Wrote {made['file']} ({made['bytes'] / 1e6:,.1f} MB), with {_contents(made)}.")


@command(sidecar_group, "restore")
@click.argument("file")
def restore(file: str) -> Outcome:
    """Fill an empty sidecar from a backup, wholly or not at all.

    \b
    Example: osmleads sidecar restore sidecar-2026-07.dump
    """
    from osmleads.upkeep import backups

    restored = backups.restore(open_workspace(), Path(file).expanduser().absolute())
    return Outcome(restored, f"Restored {_contents(restored)}. Next: osmleads run --all")


@command(sidecar_group, "stop")
def stop() -> Outcome:
    """Stop the embedded PostgreSQL. The next command starts it again.

    \b
    Example: osmleads sidecar stop
    """
    from osmleads.upkeep import backups

    was_running = backups.stop_embedded(open_workspace())
    return Outcome(
        {"stopped": was_running}, "The sidecar is stopped." if was_running else "It was not running."
    )


def _contents(counts: dict[str, int]) -> str:
    return f"{counted(counts['plans'], 'plan')} and {counted(counts['mapped_leads'], 'mapped lead')}"
