from __future__ import annotations

import signal
import sys
from pathlib import Path

import click

from osmleads.cli.frame import Outcome, cli, command, open_workspace
from osmleads.cli.options import exactly_one


@command(cli, "serve")
@click.option("--by", metavar="NAME", help="Who decides.")
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Where it listens; else 127.0.0.1. Off loopback it needs --public-url.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port; else the same as last time, if it is free.",
)
@click.option(
    "--secret-file",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="F",
    help="Where the address's secret is kept; else in the cache folder. It is made if it is missing.",
)
@click.option("--public-url", metavar="URL", help="The address at which a proxy offers the page.")
@click.option(
    "--user-header", metavar="H", help="Instead of --by: the header in which the proxy names the user."
)
def serve_command(
    by: str | None,
    host: str,
    port: int | None,
    secret_file: Path | None,
    public_url: str | None,
    user_header: str | None,
) -> Outcome:
    """Review all regions in a browser. Each decision goes straight to the ledger.

    By default it listens on this machine only, and prints an address that holds a secret. It needs no API
    token and never writes to NocoDB. Stop it with Ctrl-C or SIGTERM; nothing is lost.

    Behind a proxy that signs people in, give --user-header and set OSMLEADS_PROXY_SECRET. Only requests with
    that secret in the header X-Osmleads-Proxy-Secret are then let in. /healthz needs no secret.

    \b
    Example: osmleads serve --by NAME
    """
    exactly_one(by=by is not None, user_header=user_header)
    # A container's first process ignores a signal for which it has no handler.
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, previous))
    from osmleads.serve.access import Access
    from osmleads.serve.addresses import listen, resolve, usual_address
    from osmleads.serve.secret_values import PROXY_VARIABLE, read_address_secret, read_proxy_secret
    from osmleads.serve.server import ReviewServer

    proxy_secret = read_proxy_secret() if user_header else None
    if proxy_secret and secret_file:
        raise click.UsageError(f"With {PROXY_VARIABLE} the address holds no secret; leave out --secret-file.")
    workspace, address = open_workspace(), resolve(host)
    usual_port, usual_secret_file = usual_address(workspace.path, by)
    access = Access(
        proxy_secret or read_address_secret(secret_file or usual_secret_file),
        by=by,
        public_url=public_url,
        user_header=user_header,
        is_from_proxy=bool(proxy_secret),
        address=address,
    )
    server = ReviewServer(workspace, access, listen(address, port, usual_port))
    if proxy_secret:
        who = f"Whoever the proxy lets through to port {server.port} can decide."
    elif user_header:
        who = (
            f"Whoever has this address and reaches the port can decide under any name; set {PROXY_VARIABLE}."
        )
    else:
        who = "Whoever has this address can decide."
    text = f"Open {server.url}\n{who} Stop with Ctrl-C."
    return Outcome({"url": server.url, "port": server.port}, text, then=server.run)
