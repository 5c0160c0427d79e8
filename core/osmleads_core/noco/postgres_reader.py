"""Reads the lead table from PostgreSQL, inside a read-only transaction that the caller holds."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, Protocol

from psycopg import sql

from osmleads_core.noco.reading import Page, PageRequest, ReadError, projection
from osmleads_core.noco.schema import TableColumn, TableSchema

_TABLE = sql.SQL("""
    select
        class.oid,
        class.relkind in ('r', 'p'),
        has_schema_privilege(namespace.oid, 'usage') and has_table_privilege(class.oid, 'select'),
        row_security_active(class.oid)
    from pg_class as class
    join pg_namespace as namespace on namespace.oid = class.relnamespace
    where namespace.nspname = {} and class.relname = {}
""")
_COLUMNS = sql.SQL("""
    select
        attname::text, typname::text, format_type(atttypid, atttypmod), attnotnull,
        case when attidentity = '' then pg_get_expr(adbin, adrelid) else 'identity' end
    from pg_attribute join pg_type on pg_type.oid = atttypid
    left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
    where attrelid = {} and attnum > 0 and not attisdropped
    order by attnum
""")
_STATE = sql.SQL("select current_setting('transaction_read_only'), current_setting('transaction_isolation')")
_CONSTANT = re.compile(
    r"""\(*('([^']|'')*'|[-\d.]+|true|false|NULL)(\)|::[\w ]+(\([\d,]+\))?[\w ]*(\[\])?)*"""
)


class Executor(Protocol):
    def fetch(self, query: sql.SQL | sql.Composed) -> Sequence[tuple[Any, ...]]: ...


class PostgresReadRepository:
    def __init__(self, executor: Executor, schema: str, table: str) -> None:
        self._executor = executor
        self._names = (schema, table)
        self._relation = sql.Identifier(schema, table)

    def read_schema(self) -> TableSchema:
        return TableSchema(tuple(self._column(*column) for column in self._catalog()))

    def iter_pages(self, request: PageRequest) -> Iterator[Page]:
        # Without the defaults: each costs a query, and the writer reads a page just before every write.
        schema = TableSchema(tuple(TableColumn(name, db_type) for name, db_type, *_ in self._catalog()))
        columns = projection(schema, request)
        values = _select_list(schema, columns)
        after_id = request.after_id
        while True:
            query = sql.SQL("select {} from {} as lead where {} order by lead.id limit {}").format(
                values, self._relation, _bounds(request, after_id), request.page_size
            )
            rows = tuple(self._executor.fetch(query))
            if rows:
                yield Page(columns, rows)
            if len(rows) < request.page_size:
                return
            after_id = int(rows[-1][1])

    def _catalog(self) -> Sequence[tuple[Any, ...]]:
        self._verify_transaction()
        return self._executor.fetch(_COLUMNS.format(self._table_oid()))

    def _column(self, name: str, db_type: str, cast: str, not_null: bool, default: str | None) -> TableColumn:
        if default in (None, "false"):
            return TableColumn(name, db_type, is_required=not_null and default is None)
        if not _CONSTANT.fullmatch(default or ""):
            return TableColumn(name, db_type, is_computed=True)
        value = _as_text(sql.SQL(f"({default})::{cast}"), db_type)
        text = self._executor.fetch(sql.SQL("select {}").format(value))[0][0]
        return TableColumn(name, db_type, text or None, is_nullable=not not_null)

    def _verify_transaction(self) -> None:
        read_only, isolation = self._executor.fetch(_STATE)[0]
        if read_only != "on" or isolation not in ("repeatable read", "serializable"):
            raise ReadError("The lead table is read only in a READ ONLY, REPEATABLE READ transaction.")

    def _table_oid(self) -> int:
        name = self._relation.as_string()
        found = self._executor.fetch(_TABLE.format(*self._names))
        if not found:
            raise ReadError(f"The database has no table {name}; correct schema, table or the DSN in [noco].")
        oid, is_table, may_select, is_filtered = found[0]
        if not is_table:
            raise ReadError(f"{name} is not a table; name the lead table itself in [noco].")
        if not may_select:
            raise ReadError(f"The read role may not read {name}; grant it SELECT, and USAGE on the schema.")
        if is_filtered:
            raise ReadError(f"Row-level security may hide rows of {name}; give the read role BYPASSRLS.")
        return int(oid)


@cache
def _select_list(schema: TableSchema, names: tuple[str, ...]) -> sql.SQL:
    types = {column.name: column.db_type for column in schema.columns}
    values = (_as_text(sql.Identifier("lead", name), types.get(name, "text")) for name in names)
    return sql.SQL(sql.SQL(", ").join(values).as_string())


def _as_text(value: sql.Composable, db_type: str) -> sql.Composed:
    if db_type in ("text", "varchar", "bool"):
        return sql.SQL("{}::text").format(value)
    # For some types a cast is not the text that the server sends; concat always is.
    return sql.SQL("case when {0} is not null then concat({0}) end").format(value)


def _bounds(request: PageRequest, after_id: int | None) -> sql.Composed:
    bounds: list[sql.Composable] = [sql.SQL("true")]
    if after_id is not None:
        bounds.append(sql.SQL("lead.id > {}").format(after_id))
    if request.ids is not None:
        listed = ",".join(f"{record_id:d}" for record_id in request.ids)
        bounds.append(sql.SQL("lead.id = any({}::bigint[])").format(f"{{{listed}}}"))
    return sql.SQL(" and ").join(bounds)
