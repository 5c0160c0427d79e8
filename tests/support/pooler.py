"""A real PgBouncer before the tests' PostgreSQL. All that is not about addresses and logins is at its default."""

import os
import shutil
import signal
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from osmleads_core.sidecar import processes
from osmleads_core.sidecar.account import Account


@pytest.fixture
def pooled():
    """Gives the DSN that leads to another's database through a new PgBouncer, which knows it as `alias`."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PgBouncer is not installed.")

    def through(dsn, alias=None, **settings):
        server = conninfo_to_dict(dsn)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        target = " ".join(f"{key}={server[key]}" for key in ("host", "port", "dbname", "user"))
        name = alias or server["dbname"]
        lines = ["[databases]", f"{name} = {target}", "[pgbouncer]", "auth_type = any"]
        lines += [f"{key} = {value}" for key, value in {"unix_socket_dir": folder, **settings}.items()]
        (folder / "pgbouncer.ini").write_text("\n".join(lines))
        account = Account.for_data(Path(server["host"]))
        account.take(folder)
        child = processes.spawn([program, "pgbouncer.ini"], folder / "log", **account.process_options(folder))
        stack.callback(processes.end, psutil.Process(child.pid), (signal.SIGKILL, 10))
        while "process up" not in (log := (folder / "log").read_text()):
            assert child.poll() is None, log
            time.sleep(0.01)
        return make_conninfo(host=str(folder), port=6432, dbname=name, user=server["user"])

    with ExitStack() as stack:
        yield through
