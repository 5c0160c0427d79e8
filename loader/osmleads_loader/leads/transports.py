"""Two ways to bring the lead table's rows within reach of the sidecar's SQL. Both last one transaction."""

from collections.abc import Iterator
from typing import Protocol

import psycopg
from psycopg import sql

from osmleads_core.noco.reading import MAX_PAGE_SIZE, NocoReadRepository, Page, PageRequest
from osmleads_core.sidecar.connection import Connection, first_line, scalar
from osmleads_loader.leads.arriving import Arriving
from osmleads_loader.leads.sources import LeadSource

SERVER = "osmleads_lead_table"
# Some 200 MB as text. PostgreSQL allows one value 1 GB.
IDS_IN_A_VALUE = 10_000_000
# Those of libpq's parameters that mean the same on another host.
_SERVER_OPTIONS = ("host", "hostaddr", "port", "dbname", "sslmode", "sslrootcert", "channel_binding")


class NoForeignServer(Exception):
    """The sidecar may not have a foreign server, or cannot reach the lead table through one."""


class Transport(Protocol):
    method: str

    def copy_versions(self, table: str) -> None:
        """Fills a table of (row_version, id)."""

    def rows(self, request: PageRequest) -> Iterator[str]:
        """Relations of `Arriving.columns` that together hold the rows. Each lasts until the next."""


class Pages:
    method = "pages"

    def __init__(self, connection: Connection, repository: NocoReadRepository, arriving: Arriving) -> None:
        self._connection = connection
        self._repository = repository
        self._fingerprint = arriving.fingerprint
        connection.execute(f"create temp table lead_page ({arriving.definition}) on commit drop")

    def copy_versions(self, table: str) -> None:
        request = PageRequest(self._fingerprint, MAX_PAGE_SIZE, versions_only=True)
        for page in self._repository.iter_pages(request):
            self._copy(page, table)

    def rows(self, request: PageRequest) -> Iterator[str]:
        for page in self._repository.iter_pages(request):
            self._connection.execute("truncate lead_page")
            self._copy(page, "lead_page")
            yield "lead_page"

    def _copy(self, page: Page, table: str) -> None:
        with self._connection.cursor().copy(f"copy {table} from stdin") as copy:
            for row in page.rows:
                copy.write_row(row)


class ForeignTable:
    """postgres_fdw keeps one remote REPEATABLE READ transaction for as long as ours lasts."""

    method = "fdw"

    def __init__(self, connection: Connection, source: LeadSource, arriving: Arriving) -> None:
        self._connection = connection
        try:
            with connection.transaction():
                connection.execute("create extension if not exists postgres_fdw")
                parameters = source.database.parameters()
                self._create_server(parameters)
                self._create_user_mapping(parameters)
                self._verify_same_server(source)
                self._create_tables(source, arriving)
        except psycopg.Error as error:
            if connection.broken:
                raise
            raise NoForeignServer(first_line(error)) from None

    def copy_versions(self, table: str) -> None:
        # The other server packs a range's ids and versions into one value, which travels quicker than rows.
        first = scalar(self._connection, "select min(id) from raw.foreign_version")
        while first is not None:
            last = first + IDS_IN_A_VALUE - 1
            self._connection.execute(f"""
                insert into {table}
                select packed & 4294967295, packed >> 32
                from (
                    select unnest(versions) as packed
                    from (
                        select array_agg((id::bigint << 32) | int8in(xidout(row_version))) as versions
                        from raw.foreign_version where id between {first:d} and {last:d}
                    ) as remote
                ) as unpacked
            """)
            first = scalar(self._connection, f"select min(id) from raw.foreign_version where id > {last:d}")

    def rows(self, request: PageRequest) -> Iterator[str]:
        bounds = ["true"]
        if request.after_id is not None:
            bounds.append(f"id > {request.after_id:d}")
        if request.up_to_id is not None:
            bounds.append(f"id <= {request.up_to_id:d}")
        if request.ids is not None:
            bounds.append(f"id = any('{{{','.join(map(str, request.ids))}}}'::integer[])")
        yield f"(select * from raw.foreign_lead where {' and '.join(bounds)})"

    def drop(self) -> None:
        """Before the commit, so that no other session ever sees the server or its password."""
        self._connection.execute(f"drop server {SERVER} cascade")

    def _create_server(self, parameters: dict[str, str]) -> None:
        options = {name: parameters[name] for name in _SERVER_OPTIONS if parameters.get(name)}
        options |= {"connect_timeout": "5", "application_name": "osmleads", "fetch_size": "10000"}
        options |= {"updatable": "false", "truncatable": "false", "keep_connections": "false"}
        listed = sql.SQL(", ").join(sql.SQL(name + " {}").format(value) for name, value in options.items())
        self._connection.execute(
            sql.SQL(f"create server {SERVER} foreign data wrapper postgres_fdw options ({{}})").format(listed)
        )

    def _create_user_mapping(self, parameters: dict[str, str]) -> None:
        """A server may log statements, parameters and an error's context, but never what COPY carries."""
        self._connection.execute("create temp table lead_login (name text, password text)")
        with self._connection.cursor().copy("copy lead_login from stdin") as copy:
            copy.write_row([parameters["user"], parameters["password"]])
        self._connection.execute(f"""
            do $$ begin
                execute (
                    select format(
                        'create user mapping for current_user server {SERVER} options (user %L, password %L)',
                        name, password
                    )
                    from lead_login
                );
            exception when others or query_canceled then
                raise exception 'a user mapping cannot be created (SQLSTATE %)', sqlstate;
            end $$;
            drop table lead_login
        """)

    def _verify_same_server(self, source: LeadSource) -> None:
        """`localhost` is another machine to an external sidecar. The right one knows our own session."""
        ours = sql.SQL("select pid, backend_start from pg_stat_activity where pid = pg_backend_pid()")
        pid, started = source.database.fetch(ours)[0]
        self._connection.execute(f"""
            create foreign table raw.foreign_session (pid integer, backend_start timestamptz)
            server {SERVER} options (schema_name 'pg_catalog', table_name 'pg_stat_activity')
        """)
        found = "select count(*) from raw.foreign_session where pid = %s and backend_start = %s"
        if not scalar(self._connection, found, [pid, started]):
            raise NoForeignServer("from the sidecar, the read DSN leads to another server")

    def _create_tables(self, source: LeadSource, arriving: Arriving) -> None:
        columns = sql.SQL(", ").join(
            sql.SQL(f'"{name}" {db_type} options (column_name {{}})').format(remote)
            for name, db_type, remote in arriving.columns
        )
        versions = sql.SQL("id integer, row_version xid options (column_name 'xmin')")
        for table, definition in (("foreign_lead", columns), ("foreign_version", versions)):
            self._connection.execute(
                sql.SQL(
                    f"create foreign table raw.{table} ({{}}) server {SERVER} "
                    "options (schema_name {}, table_name {})"
                ).format(definition, source.schema, source.table)
            )
