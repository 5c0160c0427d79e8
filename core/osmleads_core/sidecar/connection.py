"""Connections to the sidecar: autocommit, rows as dicts, times in UTC."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, TypeAlias

import psycopg
from psycopg.abc import Buffer, QueryNoTemplate
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import dict_row
from psycopg.types.datetime import TimestampLoader

from osmleads_core.sidecar.errors import Failed, Refused, WrongCall

Row: TypeAlias = dict[str, Any]
Connection: TypeAlias = psycopg.Connection[Row]

CONNECT_SECONDS = 10
# Hashes are taken over the text of times and numbers, so no server's defaults may change it. See profiles.yml too.
SESSION_SETTINGS = (
    "set timezone = 'UTC'; set datestyle = 'ISO'; set extra_float_digits = 1; set jit = off; "
    "set client_encoding = 'UTF8'"
)
# With fewer new rows, stale statistics cost little.
ANALYZED_FROM = 1000


class _NearestTimestamp(TimestampLoader):
    """A lead's stamp can be infinite, BC or past the year 9999. Python gets the nearest time that it has."""

    def load(self, data: Buffer) -> datetime:
        try:
            return super().load(data)
        except psycopg.DataError:
            return datetime.min if bytes(data).endswith((b"-infinity", b"BC")) else datetime.max


def parse_dsn(dsn: str, setting: str = "[sidecar]") -> dict[str, str]:
    try:
        return {key: str(value) for key, value in conninfo_to_dict(dsn).items()}
    except psycopg.ProgrammingError:
        # The parser's message would quote the DSN, and so its password.
        raise WrongCall(
            f"The DSN of {setting} cannot be read; write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
        ) from None


def connect(dsn: str) -> Connection:
    connection = _open(dsn)
    try:
        _require_own_session(connection, dsn)
    except BaseException:
        connection.close()
        raise
    connection.adapters.register_loader("timestamp", _NearestTimestamp)
    connection.execute(SESSION_SETTINGS)
    return connection


def _open(dsn: str) -> Connection:
    options: dict[str, Any] = {"connect_timeout": CONNECT_SECONDS, "application_name": "osmleads"}
    try:
        return psycopg.connect(**options | parse_dsn(dsn), autocommit=True, row_factory=dict_row)
    except psycopg.OperationalError as error:
        raise Failed(
            f"The sidecar cannot be reached ({first_line(error)}); start it, or correct [sidecar] in the settings."
        ) from None


def _require_own_session(connection: Connection, dsn: str) -> None:
    """A pooler greets with a process id of its own. In session mode two clients then each keep one backend."""
    backend = "select pg_backend_pid()"
    if (ours := scalar(connection, backend)) == connection.info.backend_pid:
        return
    with _open(dsn) as other:
        theirs = scalar(other, backend)
        if theirs == ours or (scalar(other, backend), scalar(connection, backend)) != (theirs, ours):
            raise Refused(
                "The sidecar's DSN leads to a pooler that shares connections between clients, where osmleads' "
                "locks would not hold; put the pooler in session mode, or connect past it."
            )


def scalar(
    connection: Connection, query: QueryNoTemplate, params: Sequence[Any] | Mapping[str, Any] | None = None
) -> Any:
    """The first value of the first row, or None."""
    row = connection.execute(query, params).fetchone()
    return None if row is None else next(iter(row.values()))


def first_line(error: BaseException) -> str:
    return " ".join(str(error).strip().partition("\n")[0].split()) or type(error).__name__
