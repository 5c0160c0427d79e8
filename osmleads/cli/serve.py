from __future__ import annotations

from pathlib import Path

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace
from osmleads.cli.options import exactly_one


@command(cli, "serve")
@click.option("--by", metavar="NAME", help="Who decides.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="The port; else any free one."
)
@click.option(
    "--secret-file",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="F",
    help="Keeps the address's secret across restarts. It is made if it is missing.",
)
@click.option("--public-url", metavar="URL", help="The address at which a proxy offers the page.")
@click.option(
    "--user-header", metavar="H", help="Instead of --by: the header in which the proxy names the user."
)
def serve_command(
    by: str | None, port: int, secret_file: Path | None, public_url: str | None, user_header: str | None
) -> Outcome:
    """Review all regions in a browser. Each decision goes straight to the ledger.

    It listens on this machine only, and prints an address that holds a secret. It needs no API token and
    never writes to NocoDB. Stop it with Ctrl-C; nothing is lost.

    \b
    Example: osmleads serve --by NAME
    """
    exactly_one(by=by is not None, user_header=user_header)
    if user_header and not public_url:
        raise click.UsageError("--user-header trusts a proxy; give its address with --public-url.")
    from osmleads.serve.access import Access, read_secret
    from osmleads.serve.server import ReviewServer

    workspace = open_workspace()
    access = Access(read_secret(secret_file), by=by, public_url=public_url, user_header=user_header)
    server = ReviewServer(workspace, access, port)
    text = f"Open {server.url}\nWhoever has this address can decide. Stop with Ctrl-C."
    return Outcome({"url": server.url, "port": server.port}, text, then=server.run)
