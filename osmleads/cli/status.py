"""`status`."""

from osmleads.cli.frame import Outcome, cli, command, open_workspace


@command(cli, "status")
def status() -> Outcome:
    """Show each region: the age of its data, what waits for a person, and unfinished applies.

    It asks only the sidecar, and waits for no running work.

    \b
    Example: osmleads status
    """
    from osmleads.upkeep.status import read_status
    from osmleads.upkeep.status_text import describe_status

    found = read_status(open_workspace())
    return Outcome(found, describe_status(found))
