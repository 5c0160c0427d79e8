"""Connections to the sidecar that the settings name now. The settings are never published from here."""

from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import psycopg
from psycopg.conninfo import make_conninfo

from osmleads.config.workspace import Workspace
from osmleads_core.sidecar.connection import Connection, connect, parse_dsn, scalar
from osmleads_core.sidecar.errors import Failed
from osmleads_core.sidecar.migrate import migrate
from osmleads_core.sidecar.server import EmbeddedServer

# A plan holds the ledger while it is recorded. The page then says so, and asks again.
LOCK_WAIT = "2s"
LONGEST_READ = "60s"
# A container that is removed closes no connection, and TCP by itself waits a quarter of an hour or more.
_IMPATIENCE = {"tcp_user_timeout": "10000", "keepalives_idle": "5", "keepalives_interval": "2"}


class Connections:
    def __init__(self, workspace: Workspace) -> None:
        dsn = workspace.sidecar_dsn()
        with closing(connect(dsn)) as connection:
            migrate(connection, dsn)
            self._format = _format_of(connection)
        self._idle: deque[tuple[str, Connection]] = deque()

    @contextmanager
    def lend(self, workspace: Workspace, *, may_write: bool) -> Iterator[Connection]:
        dsn = _dsn_of(workspace)
        settings = (
            f"set lock_timeout = '{LOCK_WAIT}'; set default_transaction_read_only = {not may_write}; "
            f"set statement_timeout = '{0 if may_write else LONGEST_READ}'"
        )
        connection = self._kept(dsn, settings) or _opened(dsn, settings)
        try:
            if _format_of(connection) != self._format:
                raise Failed(
                    "The sidecar was emptied or upgraded after this server started; "
                    "start `osmleads serve` again, in the release that the other commands use."
                )
            yield connection
        except BaseException:
            connection.close()
            raise
        if not connection.closed:
            self._idle.append((dsn, connection))

    def _kept(self, dsn: str, settings: str) -> Connection | None:
        with suppress(IndexError):
            kept_dsn, connection = self._idle.pop()
            if kept_dsn == dsn:
                with suppress(psycopg.OperationalError):
                    connection.execute(settings)
                    return connection
            connection.close()
            # The others are as stale.
            while True:
                self._idle.pop()[1].close()
        return None


def _dsn_of(workspace: Workspace) -> str:
    """An embedded server that its owner has stopped stays stopped."""
    dsn = (
        EmbeddedServer(workspace.settings.sidecar.dir).dsn()
        if workspace.is_embedded
        else workspace.sidecar_dsn()
    )
    return make_conninfo("", **_IMPATIENCE | parse_dsn(dsn))


def _opened(dsn: str, settings: str) -> Connection:
    connection = connect(dsn)
    # A prepared plan would outlive the tables that a build replaces, and suit no other group's size.
    connection.prepare_threshold = None
    connection.execute(settings)
    return connection


def _format_of(connection: Connection) -> str | None:
    with suppress(psycopg.errors.UndefinedTable):
        return str(scalar(connection, "select max(migration_id) from migrations._yoyo_migration"))
    return None
