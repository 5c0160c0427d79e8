"""Bringing a sandbox up and down."""

import contextlib
import os
import random
import socket
import sys
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from osmleads.sandbox import nocodb, provision, settings_file
from osmleads.sandbox.reports_source import show_reports
from osmleads.sandbox.state import STATE_FILE, Sandbox
from osmleads_core.sidecar.errors import Failed, WrongCall

OUR_NAMES = ("osmleads.toml", "sidecar", "noco", "secrets")
# Below the ports of outgoing connections, one of which could take ours during a restart.
PORTS = range(20_000, 32_000)


def up(dir: str | Path) -> Sandbox:
    """Create the sandbox in `dir`, or resume it. On failure, stop what this call started."""
    folder = Path(dir).resolve()
    _refuse_others_files(folder)
    with _turn(folder), contextlib.ExitStack() as undo:
        sandbox = Sandbox.open(folder) if (folder / STATE_FILE).exists() else Sandbox(dir=folder)
        is_new = not sandbox.noco_table_id
        if is_new:
            sandbox.stop_noco()
        nocodb.install()
        _choose_ports(sandbox)
        (folder / "noco").mkdir(mode=0o700, exist_ok=True)

        for server in (sandbox.sidecar, sandbox.noco_database):
            if not server.is_running():
                undo.callback(server.stop)
            server.start()
        if is_new:
            provision.create_database(sandbox)
        if not sandbox.noco_process.is_running():
            print("Starting NocoDB ...", file=sys.stderr)
            undo.callback(sandbox.stop_noco)
        sandbox.start_noco()
        if is_new:
            provision.create_users_and_tables(sandbox)
            sandbox.save()
        provision.imitate_row_meta(sandbox)
        provision.let_the_read_role_see_nocodb(sandbox)
        settings_file.write(sandbox)
        show_reports(sandbox)
        undo.pop_all()
    return sandbox


def down(dir: str | Path) -> None:
    """Stop the sandbox's three servers. Its data stays."""
    sandbox = Sandbox.open(dir)
    with _turn(sandbox.dir), contextlib.ExitStack() as stops:
        # Last in, first out; and one that fails does not spare the others.
        stops.callback(sandbox.sidecar.stop)
        stops.callback(sandbox.noco_database.stop)
        stops.callback(sandbox.stop_noco)


def _refuse_others_files(folder: Path) -> None:
    taken = [name for name in OUR_NAMES if os.path.lexists(folder / name)]
    if taken and not os.path.lexists(folder / STATE_FILE):
        raise WrongCall(f"{folder} is no sandbox and already holds {taken[0]}; give a new or empty folder.")


@contextlib.contextmanager
def _turn(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "sandbox.lock"):
            yield
    except OSError as error:
        raise Failed(
            f"Cannot keep a sandbox in {folder} ({error.strerror}: {error.filename or folder}); "
            "choose a folder that you own, on a disk with room."
        ) from error


def _choose_ports(sandbox: Sandbox) -> None:
    """Keep the last ports where they are free."""
    if not sandbox.noco_database.is_running():
        port = _free_port(sandbox.database_port, besides=sandbox.noco_port)
        if port != sandbox.database_port:
            sandbox.stop_noco()
            sandbox.database_port = port
    if not sandbox.noco_process.is_running():
        old_url = sandbox.noco_url
        sandbox.noco_port = _free_port(sandbox.noco_port, besides=sandbox.database_port)
        settings_file.replace_url(sandbox, old_url)
    sandbox.save()


def _free_port(preferred: int, *, besides: int) -> int:
    for port in (preferred, *random.SystemRandom().sample(PORTS, 100)):
        if port not in (0, besides):
            with socket.socket() as probe, contextlib.suppress(OSError):
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind(("127.0.0.1", port))
                return port
    raise Failed("No port on 127.0.0.1 is free for the sandbox; check that the loopback interface is up.")
