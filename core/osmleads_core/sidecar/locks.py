"""Advisory locks. They belong to the connection, so a killed process leaves none behind."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import Refused

log = logging.getLogger("osmleads")


def snapshot_lock(
    connection: Connection, *, shared: bool = False, refusal: str = ""
) -> AbstractContextManager[None]:
    """Held alone by `load noco` and `apply`, and shared by plans from build to commit."""
    waiting = "Waiting for other work on the lead snapshot"
    return _lock(connection, "snapshot", shared=shared, refusal=refusal, waiting=waiting)


def region_lock(connection: Connection, region: str) -> AbstractContextManager[None]:
    refusal = f"Another osmleads is working on {region}. Nothing was changed; try again when it has ended."
    return _lock(connection, f"region {region}", refusal=refusal)


def writer_lock(connection: Connection) -> AbstractContextManager[None]:
    refusal = "Another `osmleads apply` is running. Nothing was written; try again when it has ended."
    return _lock(connection, "writer", refusal=refusal)


def recording_lock(connection: Connection) -> AbstractContextManager[None]:
    """Whatever writes mappings, candidates, plans or decisions does so in turn."""
    return _lock(connection, "recording")


def watch_lock(connection: Connection) -> AbstractContextManager[None]:
    """Additions to the watched ids commit in the order of their numbers."""
    return _lock(connection, "watch")


def migration_lock(connection: Connection) -> AbstractContextManager[None]:
    return _lock(connection, "migration", waiting="Waiting for the sidecar's migration")


def region_is_locked(connection: Connection, region: str) -> bool:
    return _is_locked(connection, f"region {region}")


def writer_is_locked(connection: Connection) -> bool:
    return _is_locked(connection, "writer")


def anything_is_locked(connection: Connection) -> bool:
    """Whether some osmleads is loading, planning or writing."""
    query = """
        select exists (
            select from pg_locks join pg_database on pg_database.oid = database
            where locktype = 'advisory' and datname = current_database()
        )
    """
    return bool(scalar(connection, query))


def _key(name: str) -> list[str]:
    return [f"osmleads {name}"]


def _is_locked(connection: Connection, name: str) -> bool:
    """Looks at a lock without taking it, which could get its rightful user refused."""
    query = """
        select exists (
            select from pg_locks join pg_database on pg_database.oid = database
            where locktype = 'advisory' and granted and datname = current_database()
                and (classid::bigint << 32 | objid::bigint) = hashtextextended(%s, 0)
        )
    """
    return bool(scalar(connection, query, _key(name)))


@contextmanager
def _lock(
    connection: Connection, name: str, *, shared: bool = False, refusal: str = "", waiting: str = ""
) -> Iterator[None]:
    mode = "_shared" if shared else ""
    key = _key(name)
    if not scalar(connection, f"select pg_try_advisory_lock{mode}(hashtextextended(%s, 0))", key):
        if refusal:
            raise Refused(refusal)
        if waiting:
            log.info(waiting)
        connection.execute(f"select pg_advisory_lock{mode}(hashtextextended(%s, 0))", key)
    try:
        yield
    finally:
        if not connection.closed:
            connection.execute(f"select pg_advisory_unlock{mode}(hashtextextended(%s, 0))", key)
