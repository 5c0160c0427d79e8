"""Keeps a line of words for each lead and object under a trigram index, where they outlast the builds."""

import psycopg

from osmleads.dbt.runner import PREFIX, SHARED_SCHEMA
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import Failed
from osmleads_core.statements import statement

SEARCH_SCHEMA = f"{PREFIX}_search"
LINES = f"{SEARCH_SCHEMA}.line"

_CREATE_LINES = f"""
    drop table if exists {LINES};
    create table {LINES} (region_id text, osm_type text, id bigint not null, words text collate "C" not null);
    create index on {LINES} (region_id)
"""
_TRIGRAM_SCHEMA = "select extnamespace::regnamespace::text from pg_extension where extname = 'pg_trgm'"


def has_search_index(connection: Connection) -> bool:
    return scalar(connection, "select to_regclass(%s)", [f"{SEARCH_SCHEMA}.line_words"]) is not None


def install_trigrams(connection: Connection) -> None:
    """A pg_trgm that the database has already is used where it is."""
    connection.execute(f"create schema if not exists {SEARCH_SCHEMA}")
    try:
        connection.execute(f"create extension if not exists pg_trgm schema {SEARCH_SCHEMA}")
    except (psycopg.NotSupportedError, psycopg.errors.UndefinedFile) as error:
        raise Failed(
            "The sidecar's PostgreSQL lacks pg_trgm, which search needs; "
            "install its contrib package (postgresql-contrib) and run this again."
        ) from error
    except psycopg.errors.InsufficientPrivilege as error:
        raise Failed(
            "The sidecar's role may not install pg_trgm, which search needs; "
            "have an administrator run `create extension pg_trgm` in the sidecar's database."
        ) from error


def index_leads(connection: Connection, since: int | None) -> None:
    """Leads that last changed in the snapshot `since`, or earlier, keep their lines."""
    with connection.transaction():
        is_first = not (
            has_search_index(connection) and scalar(connection, f"select true from {LINES} limit 1")
        )
        if is_first:
            connection.execute(_CREATE_LINES)
        _renew(connection, None, {"since": -1 if is_first or since is None else since})
        if is_first:
            # Indexing a full table is quicker than filling an index.
            trigrams = f"{scalar(connection, _TRIGRAM_SCHEMA)}.gin_trgm_ops"
            connection.execute(f"create index line_words on {LINES} using gin (words {trigrams})")
            connection.execute(f"analyze {LINES}")


def index_objects(connection: Connection, build: str, region: str) -> None:
    _renew(connection, build, {"region": region})


def _renew(connection: Connection, build: str | None, values: dict[str, object]) -> None:
    query = statement(__file__, "renew_lines", shared=SHARED_SCHEMA, build=build, lines=LINES)
    connection.execute(query, {"region": None} | values, prepare=False)
