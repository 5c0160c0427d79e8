"""Someone else's PostgreSQL database, which is only ever read."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import psycopg
from psycopg import sql

from osmleads_core.sidecar.connection import CONNECT_SECONDS, first_line, parse_dsn
from osmleads_core.sidecar.errors import WrongCall

Query = sql.SQL | sql.Composed
Rows = list[tuple[Any, ...]]

CHUNK_ROWS = 10_000
CHUNK_BYTES = 2**17
# With row_security off, a policy that would hide rows is an error and not a shorter answer.
_TRANSACTION_SETTINGS = (
    "set local timezone = 'UTC'; set local datestyle = 'ISO'; set local intervalstyle = 'postgres'; "
    "set local extra_float_digits = 3; set local row_security = off; set local lock_timeout = '60s'"
)


class Unreadable(Exception):
    """The other database did not answer. The message is PostgreSQL's reason, and holds no secret."""


@dataclass(frozen=True)
class Moment:
    """Where a table's database stood when it was read, which tells what its row versions are worth later."""

    table: str  # the database's and the table's oid: a restored dump has others
    server_start: str  # restored files keep their oids, but need a restart
    oldest_running: int  # any later write has this transaction id or a higher one
    next_transaction: int

    def continues(self, earlier: "Moment") -> bool:
        """Row versions are 32 bits wide, and can be ordered over half of that range."""
        elapsed = self.next_transaction - earlier.next_transaction
        return self.table == earlier.table and 0 <= elapsed < 2**30

    def surely_continues(self, earlier: "Moment") -> bool:
        return self.continues(earlier) and self.server_start == earlier.server_start

    def written_since(self) -> sql.Composed:
        return sql.SQL("age(xmin) between 0 and age({}::xid)").format(str(self.oldest_running % 2**32))


class ReadOnlyDatabase:
    """Connects when first asked, and again after a lost connection."""

    def __init__(self, dsn: Callable[[], str], setting: str) -> None:
        self._dsn = dsn
        self._setting = setting
        self._connection: psycopg.Connection[tuple[Any, ...]] | None = None

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One consistent, read-only view for all reads within."""
        connection = self._begin()
        try:
            yield
        finally:
            try:
                connection.rollback()
            except psycopg.Error:
                self.close()

    def fetch(self, query: Query) -> Rows:
        with _as_unreadable():
            return self._open().execute(query).fetchall()

    def stream(self, query: Query) -> Iterator[Rows]:
        """One at a time. The cursor ends with the transaction if the caller stops early."""
        with _as_unreadable():
            self._open().execute(sql.SQL("declare streamed no scroll cursor for {}").format(query))
        while rows := self.fetch(sql.SQL("fetch {} from streamed").format(CHUNK_ROWS)):
            yield rows
        with _as_unreadable():
            self._open().execute("close streamed")

    def copy_out(self, query: Query, form: str) -> Generator[bytearray, None, None]:
        """The rows as COPY writes them, in chunks. The caller closes the iterator if it stops early."""
        statement = sql.SQL(f"copy ({{}}) to stdout (format {form})").format(query)
        chunk = bytearray()
        with _as_unreadable(), self._open().cursor().copy(statement) as copy:
            for row in copy:
                chunk += row
                if len(chunk) >= CHUNK_BYTES:
                    yield chunk
                    chunk = bytearray()
        yield chunk

    def hold(self, relation: sql.Identifier) -> None:
        """Keeps a table from being altered or truncated. Before any query, whose view a rewrite would empty."""
        with _as_unreadable():
            self._open().execute(sql.SQL("lock table {} in access share mode").format(relation))

    def moment(self, relation: sql.Identifier) -> Moment:
        query = sql.SQL("""
            select
                (select oid from pg_database where datname = current_database()) || '/' || {}::regclass::oid,
                pg_postmaster_start_time()::text,
                txid_snapshot_xmin(txid_current_snapshot()),
                txid_snapshot_xmax(txid_current_snapshot())
        """)
        return Moment(*self.fetch(query.format(relation.as_string()))[0])

    def may_write(self, relation: sql.Identifier) -> bool:
        query = sql.SQL(
            "select has_table_privilege({0}, 'delete, truncate') "
            "or has_any_column_privilege({0}, 'insert, update')"
        )
        return bool(self.fetch(query.format(relation.as_string()))[0][0])

    def role(self) -> str:
        return self._open().info.user

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _begin(self) -> psycopg.Connection[tuple[Any, ...]]:
        if self._connection is not None:
            try:
                self._connection.execute(_TRANSACTION_SETTINGS)
                return self._connection
            except psycopg.Error:
                self.close()
        with _as_unreadable():
            self._connection = self._connect()
            self._connection.execute(_TRANSACTION_SETTINGS)
        return self._connection

    def _connect(self) -> psycopg.Connection[tuple[Any, ...]]:
        options: dict[str, Any] = {"connect_timeout": CONNECT_SECONDS, "application_name": "osmleads"}
        options |= {"keepalives_idle": 30} | parse_dsn(self._dsn(), self._setting)
        connection = psycopg.connect(**options | {"client_encoding": "UTF8"}, prepare_threshold=None)
        connection.read_only = True
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        return connection

    def _open(self) -> psycopg.Connection[tuple[Any, ...]]:
        assert self._connection is not None, "read within `reading()`"
        return self._connection


@contextmanager
def _as_unreadable() -> Iterator[None]:
    try:
        yield
    except (psycopg.Error, WrongCall) as error:
        raise Unreadable(first_line(error).rstrip(".")) from None
