"""Brings a sidecar's `raw` and `ledger` schemas to this release's shape."""

from pathlib import Path
from typing import Any

import psycopg

from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import Failed, Refused
from osmleads_core.sidecar.locks import migration_lock

MIGRATIONS = Path(__file__).with_name("migrations")
OLDEST_SERVER = 16


def migrate(connection: Connection, dsn: str) -> None:
    if connection.info.server_version < OLDEST_SERVER * 10_000:
        raise Refused(
            f"The sidecar runs PostgreSQL {connection.info.server_version // 10_000}; "
            f"point [sidecar] at version {OLDEST_SERVER} or later."
        )
    if not _pending(connection):
        return
    try:
        with migration_lock(connection):
            connection.execute("create schema if not exists migrations")
            _apply(dsn)
    except psycopg.errors.RaiseException as error:
        raise Refused(
            f"The sidecar was not upgraded: {error.diag.message_primary}. "
            "Have those dropped, run this again, and then create them again."
        ) from error
    except psycopg.errors.InsufficientPrivilege as error:
        raise Failed(
            f"The sidecar's role may not create its tables ({error.diag.message_primary}); "
            "grant it CREATE on the database."
        ) from error


def _pending(connection: Connection) -> set[str]:
    known = {path.stem for path in MIGRATIONS.glob("*.sql")}
    if scalar(connection, "select to_regclass('migrations._yoyo_migration')") is None:
        return known
    applied = {row["migration_id"] for row in connection.execute("select * from migrations._yoyo_migration")}
    if newer := applied - known:
        raise Refused(
            f"A later osmleads has migrated this sidecar (to {max(newer)}); upgrade osmleads to use it."
        )
    return known - applied


def _apply(dsn: str) -> None:
    from yoyo import read_migrations
    from yoyo.backends.core.postgresql import PostgresqlPsycopgBackend
    from yoyo.connections import parse_uri

    # yoyo's own URLs cannot say all that a DSN can.
    class Backend(PostgresqlPsycopgBackend):  # type: ignore[misc]
        def connect(self, dburi: Any) -> Any:
            self.schema = "migrations"
            return psycopg.connect(dsn, autocommit=True)

    backend = Backend(parse_uri("postgresql+psycopg://"), "_yoyo_migration")
    try:
        backend.init_database()
        pending = backend.to_apply(read_migrations(str(MIGRATIONS)))
        # All or none: no release can open a sidecar that stopped between two formats.
        with backend.transaction():
            # A table that still owes a deferred check cannot be altered.
            backend.execute("set constraints all immediate")
            for migration in pending:
                migration.process_steps(backend, "apply")
                backend.mark_one(migration)
    finally:
        backend.connection.close()
