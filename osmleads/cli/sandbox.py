"""`sandbox up` and `sandbox down`."""

import shlex
from pathlib import Path

import click

from osmleads.cli.frame import Outcome, cli, command

folder_option = click.option(
    "--dir",
    "folder",
    required=True,
    metavar="D",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="The sandbox's folder.",
)


@cli.group()
def sandbox() -> None:
    """Run a real NocoDB and a sidecar on this machine, to try things on."""


@command(sandbox, "up")
@folder_option
def sandbox_up(folder: Path) -> Outcome:
    """Create a sandbox with an empty lead table, or resume one.

    With --json it also prints the sandbox's tokens and its administrator's DSN.

    \b
    Example: osmleads sandbox up --dir trial
    """
    from osmleads.sandbox import up
    from osmleads.sandbox.state import STATE_FILE

    started = up(folder)
    lines = [
        f"The sandbox in {folder} is up.",
        f"  NocoDB    {started.noco_url}/dashboard/",
        f"  Sign in   {started.person_email}, with the login_password in {folder / STATE_FILE}",
        f"  Settings  {started.config}",
        f"Stop it with: osmleads sandbox down --dir {shlex.quote(str(folder))}",
    ]
    return Outcome(started.as_json(), "\n".join(lines))


@command(sandbox, "down")
@folder_option
def sandbox_down(folder: Path) -> Outcome:
    """Stop a sandbox's servers. Its data stays.

    \b
    Example: osmleads sandbox down --dir trial
    """
    from osmleads.sandbox import down

    down(folder)
    return Outcome(
        {"dir": str(folder)}, f"The sandbox in {folder} is down. Its data stays until you delete it."
    )
