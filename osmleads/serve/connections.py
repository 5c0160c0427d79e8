"""One connection to the sidecar for each of the server's threads."""

import threading
from contextlib import suppress

import psycopg

from osmleads.config.workspace import Workspace
from osmleads_core.sidecar.connection import Connection, connect

# A plan holds the ledger while it is recorded. The page then says so, and asks again.
LOCK_WAIT = "2s"
LONGEST_READ = "60s"


class Connections:
    def __init__(self, workspace: Workspace) -> None:
        workspace.connect().close()
        self._dsn = workspace.sidecar_dsn()
        self._thread = threading.local()

    def get(self, *, may_write: bool) -> Connection:
        settings = (
            f"set lock_timeout = '{LOCK_WAIT}'; set default_transaction_read_only = {not may_write}; "
            f"set statement_timeout = '{0 if may_write else LONGEST_READ}'"
        )
        kept: Connection | None = getattr(self._thread, "connection", None)
        if kept is not None:
            with suppress(psycopg.OperationalError):
                kept.execute(settings)
                return kept
        connection = self._thread.connection = connect(self._dsn)
        # A prepared plan would outlive the tables that a build replaces, and suit no other group's size.
        connection.prepare_threshold = None
        connection.execute(settings)
        return connection

    def drop(self) -> None:
        """After an error of the database's, so that no lock stays behind."""
        if kept := getattr(self._thread, "connection", None):
            kept.close()
