"""Finds the lead table, its id in NocoDB and its name in PostgreSQL, from whatever can be read."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from psycopg import sql

from osmleads.onboarding.meta_api import MetaApi
from osmleads_core.noco.contract import BY_NAME
from osmleads_core.noco.schema import TableColumn
from osmleads_core.sidecar.errors import Failed, WrongCall
from osmleads_loader.leads.columns import NocoColumn
from osmleads_loader.leads.database import Query, ReadOnlyDatabase, Rows, Unreadable
from osmleads_loader.leads.links import MODELS

# A table with this many of the contract's columns is meant to have them all. Any other needs [columns].
ENOUGH_COLUMNS = len(BY_NAME) * 2 // 3
_BASE_AND_TABLE = re.compile(r"/p[a-z0-9]{14}/(m[a-z0-9]{14})(?![a-z0-9])")
_USERS_TABLE = "relkind in ('r', 'p') and not relispartition and (relname !~ '^nc_' or relname ~ '___')"
_LEAD_ID = "^source_id$|lead[_ ]?id$"
_DOWNSTREAM_KEYS = {
    "source_id": "source_id_column",
    "domain": "domain_column",
    "email": "email_column",
    "website": "website_column",
    "imported": "campaign_column",
}


@dataclass(frozen=True)
class Model:
    """A table as NocoDB knows it."""

    id: str
    base_id: str
    title: str
    table_name: str
    columns: tuple[TableColumn, ...] = ()

    def is_stored_as(self, schema: str, table: str) -> bool:
        # A base may have a schema named by its id; another base's schema is not this table's.
        in_another_base = re.fullmatch(r"p[a-z0-9]{14}", schema) and schema != self.base_id
        return table == self.table_name and not in_another_base


@dataclass(frozen=True)
class FoundTable:
    table_id: str
    schema: str
    table: str
    schema_is_guessed: bool = False
    columns: tuple[TableColumn, ...] = ()

    @property
    def has_contracts_columns(self) -> bool:
        return sum(column.name in BY_NAME for column in self.columns) >= ENOUGH_COLUMNS


@dataclass(frozen=True)
class DownstreamGuess:
    schema: str
    table: str
    columns: list[str]

    def section(self) -> dict[str, str]:
        keys = {_DOWNSTREAM_KEYS.get(column, "source_id_column"): column for column in self.columns}
        return {"name": f"{self.schema}.{self.table}", "schema": self.schema, "table": self.table} | keys


def split_address(address: str) -> tuple[str, str | None]:
    """The server's URL, and the table's id if the address was copied from the table's page."""
    complaint = "--url is no web address; give NocoDB's, such as https://noco.example.org."
    try:
        parts = urlsplit(address.strip())
        parts.port  # noqa: B018 (raises if it is no number)
    except ValueError:
        raise WrongCall(complaint) from None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise WrongCall(complaint)
    if "@" in parts.netloc:
        raise WrongCall("--url holds a login, which would end up in the settings; leave it out.")
    named = _BASE_AND_TABLE.search(f"{parts.path}/{parts.fragment}")
    # Without a # the page's own route is in the path: /WORKSPACE/BASE/TABLE.
    root = re.split(r"/dashboard(?:/|$)|/[^/]+/p[a-z0-9]{14}(?:/|$)", parts.path)[0].rstrip("/")
    return f"{parts.scheme}://{parts.netloc}{root}", named[1] if named else None


def base_in(address: str) -> str | None:
    named = re.search(r"/(p[a-z0-9]{14})(?![a-z0-9])", address)
    return named[1] if named else None


def find_table(
    table_id: str | None,
    name: str | None,
    api: MetaApi | None,
    database: ReadOnlyDatabase | None,
    registered: list[Model] | None,
) -> FoundTable:
    """`name` is a title, a physical name or SCHEMA.NAME. `registered` is None if it cannot be read."""
    models = _models_by_api(api, table_id) if api else registered
    if models is not None and table_id and not (models := [m for m in models if m.id == table_id]):
        raise WrongCall(f"This NocoDB has no table {table_id}; check the address and the DSN.")
    if database is None:
        found = [(_guessed(model), model.title) for model in models or []]
    elif models is None:
        found = [(replace(t, table_id=table_id or ""), t.table.split("___")[-1]) for t in _stored(database)]
    else:
        found = [
            (replace(stored, table_id=model.id), model.title)
            for stored in _stored(database)
            for model in models
            if model.is_stored_as(stored.schema, stored.table)
        ]
    tables = [t for t, title in found if name in (None, title, t.table, f"{t.schema}.{t.table}")]
    tables = [table for table in tables if table.has_contracts_columns] or tables
    if not tables:
        if found:
            raise WrongCall(f"No lead table is named {name}; there is {_named(t for t, _ in found)}.")
        raise WrongCall(
            "No NocoDB table was found. If you have one, check that the DSN names the database that holds it; "
            "if not, pass --create-table TITLE."
        )
    if len(tables) > 1:
        raise WrongCall(f"There are several lead tables ({_named(tables)}); choose one with --table.")
    if not tables[0].table_id:
        raise WrongCall(
            f"The lead table is {_named(tables)}, but the read role cannot see its id in NocoDB; "
            "open the table in the browser and give that address as --url, or give --table-id."
        )
    return tables[0]


def columns_by_api(api: MetaApi, table_id: str) -> list[NocoColumn]:
    return [
        NocoColumn(each["id"], each["column_name"], each["title"], each["uidt"], json.dumps(each.get("meta")))
        for each in api.table(table_id)["columns"]
    ]


def registered_models(meta: ReadOnlyDatabase, meta_schema: str) -> list[Model] | None:
    query = sql.SQL("select id, base_id, title, table_name from {}").format(
        sql.Identifier(meta_schema, MODELS)
    )
    try:
        with meta.reading():
            return [Model(*row) for row in meta.fetch(query)]
    except Unreadable:
        return None


def guess_downstream(database: ReadOnlyDatabase, lead_schema: str, lead_table: str) -> list[DownstreamGuess]:
    """Tables beside the leads with a column that may hold a lead's id, but for NocoDB's own."""
    query = sql.SQL(f"""
        select nspname::text, relname::text, array_agg(attname::text order by attnum)
        from pg_class join pg_namespace on pg_namespace.oid = relnamespace
        join pg_attribute on attrelid = pg_class.oid and (attname = any({{keys}}) or attname ~* {{id}})
        where {_USERS_TABLE}
        group by 1, 2 having bool_or(attname ~* {{id}}) order by 1, 2
    """)
    found = _in_catalog(database, query.format(keys=list(_DOWNSTREAM_KEYS), id=_LEAD_ID))
    return [DownstreamGuess(*row) for row in found if row[:2] != (lead_schema, lead_table)]


def are_certain(guesses: Sequence[DownstreamGuess]) -> bool:
    """Listing tables lifts the hold on deletes. So each must have the very columns of the enrichment job's hand-off."""
    return bool(guesses) and all(set(guess.columns) == set(_DOWNSTREAM_KEYS) for guess in guesses)


def guess_meta_schema(database: ReadOnlyDatabase) -> str | None:
    query = sql.SQL(
        "select nspname::text from pg_class join pg_namespace on pg_namespace.oid = relnamespace where relname = {}"
    )
    schemas = _in_catalog(database, query.format(MODELS))
    return schemas[0][0] if len(schemas) == 1 else None


def _in_catalog(database: ReadOnlyDatabase, query: Query) -> Rows:
    """Any role may read the catalog, even one that has been granted nothing yet."""
    try:
        with database.reading():
            return database.fetch(query)
    except Unreadable as error:
        raise Failed(f"The read DSN does not work ({error}); correct it, or start the database.") from None


def _stored(database: ReadOnlyDatabase) -> list[FoundTable]:
    """The tables that NocoDB made for its users."""
    query = sql.SQL(f"""
        select nspname::text, relname::text, array_agg(array[attname::text, typname::text] order by attnum)
        from pg_class join pg_namespace on pg_namespace.oid = relnamespace
        join pg_attribute on attrelid = pg_class.oid and attnum > 0 and not attisdropped
        join pg_type on pg_type.oid = atttypid
        where {_USERS_TABLE} and (nspname, relname) <> ('raw', 'lead')
        group by 1, 2 having bool_or(attname = 'updated_by') order by 1, 2
    """)
    return [
        FoundTable("", schema, table, columns=tuple(TableColumn(*column) for column in columns))
        for schema, table, columns in _in_catalog(database, query)
    ]


def _models_by_api(api: MetaApi, table_id: str | None) -> list[Model]:
    tables = (api.table(each) for each in ([table_id] if table_id else [t["id"] for t in api.tables()]))
    return [
        Model(
            *(table["id"], table["base_id"], table["title"], table["table_name"]),
            tuple(
                TableColumn(column["column_name"], column["dt"].replace("character varying", "varchar"))
                for column in table["columns"]
                if column.get("dt")
            ),
        )
        for table in tables
    ]


def _guessed(model: Model) -> FoundTable:
    """The API does not tell the schema. NocoDB prefixes a table's name, or gives its base a schema."""
    schema = "public" if re.match(r"nc_\w+___", model.table_name) else model.base_id
    return FoundTable(model.id, schema, model.table_name, schema_is_guessed=True, columns=model.columns)


def _named(tables: Iterable[FoundTable]) -> str:
    return ", ".join(f"{table.schema}.{table.table}" for table in tables)
