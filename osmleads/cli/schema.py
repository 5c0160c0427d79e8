"""`schema accept`."""

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace
from osmleads.cli.options import by_option


@cli.group("schema")
def schema_group() -> None:
    """Go on after the lead table's columns have changed."""


@command(schema_group, "accept")
@by_option
@click.option("--dry-run", is_flag=True, help="Show the changes, and record nothing.")
def accept(by: str, dry_run: bool) -> Outcome:
    """Show how the table's columns changed and what follows from it, and record that as expected.

    A lead that a dropped column protected stays protected. It writes nothing to NocoDB.

    \b
    Example: osmleads schema accept --by NAME
    """
    from dataclasses import asdict

    from osmleads.jobs.accepting_columns import accept_columns
    from osmleads.terminal import one_line

    changes = accept_columns(open_workspace(), by, dry_run=dry_run)
    lines = [one_line(f"{each.change}. {each.follows}", 2000) for each in changes]
    ending = "Nothing was recorded." if dry_run else "Accepted. Run the command that was refused again."
    text = "\n".join([*lines, ending]) if changes else "The columns are as expected."
    return Outcome({"accepted": bool(changes) and not dry_run, "changes": list(map(asdict, changes))}, text)
