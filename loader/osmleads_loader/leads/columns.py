"""The lead table's shape today, held against the one in the ledger."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass

from psycopg import sql
from psycopg.types.json import Jsonb

from osmleads_core.noco.contract import COLUMNS
from osmleads_core.noco.drift import Drift, follow
from osmleads_core.noco.schema import TableColumn
from osmleads_core.noco.shape import CONTRACT_MAPPING, Shape, ShapeColumn
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import Refused
from osmleads_loader.leads.arriving import Arriving
from osmleads_loader.leads.database import Unreadable
from osmleads_loader.leads.sources import MetaSource, Sources

TABLE = "nc_columns_v2"
READ = "id, fk_model_id, column_name, title, uidt, meta"
_LINKS = ("Links", "LinkToAnotherRecord")
# NocoDB may give these a name, and stores nothing under it.
_VIRTUAL = ("Formula", "Lookup", "Rollup", *_LINKS, "Button", "QrCode", "Barcode")


@dataclass(frozen=True)
class NocoColumn:
    id: str
    name: str | None
    title: str | None = None
    ui_type: str | None = None
    meta: str | None = None

    @property
    def is_stored(self) -> bool:
        return self.name is not None and self.ui_type not in _VIRTUAL

    @property
    def is_link(self) -> bool:
        return self.ui_type in _LINKS


@dataclass(frozen=True)
class Observed:
    arriving: Arriving
    drift: list[Drift]
    listed: list[NocoColumn]
    may_have_links: bool  # as far as that shows without the columns' types

    @property
    def shape(self) -> Shape:
        return self.arriving.shape

    def refuse_unusable(self) -> None:
        if why := self.shape.why_unusable():
            changes = f" ({self._told()})" if self.drift else ""
            raise Refused(f"osmleads cannot work on the lead table{changes}. {why}. Nothing was changed.")

    def refuse_drift(self) -> None:
        self.refuse_unusable()
        if self.drift:
            raise Refused(
                f"The lead table's schema has drifted: {self._told()}. Nothing was changed. "
                "If that is meant, run `osmleads schema accept --by NAME`."
            )

    def _told(self) -> str:
        return "; ".join(each.told for each in self.drift)


def observe(connection: Connection | None, sources: Sources) -> Observed:
    """Without a sidecar, the table is held against the settings alone."""
    leads, listed = sources.leads, list_columns(sources.meta)
    with leads.reading() as repository:
        schema = repository.read_schema()
    last_version = last_shape_version(connection) if connection else None
    known = recorded_shape(connection, sources.meta.table_id) if connection else None
    if known is None:
        # A table of one's own starts as it is found.
        is_new = last_version is None and leads.mapping != CONTRACT_MAPPING
        known = Shape(0, (), {}) if is_new else _contract_shape(connection)
    shape, drift = follow(known, describe(schema.columns, listed), leads.mapping, leads.acknowledged_columns)
    arriving = Arriving(shape, schema.fingerprint, last_version or 0)
    return Observed(arriving, drift, listed, _may_have_links(connection, listed, leads.mapping))


def _may_have_links(
    connection: Connection | None, listed: list[NocoColumn], mapping: Mapping[str, str]
) -> bool:
    """A link column has no name in the database. Nor has the contract's one virtual column."""
    if sum(column.name is None for column in listed) > int(mapping == CONTRACT_MAPPING):
        return True
    had_links = "select exists (select from raw.downstream_table where name ~ '^links($| in )')"
    return not listed and connection is not None and bool(scalar(connection, had_links))


def checked_columns(connection: Connection, sources: Sources) -> Observed:
    observed = observe(connection, sources)
    observed.refuse_drift()
    return observed


def last_shape_version(connection: Connection) -> int | None:
    """That of the newest snapshot, or None without a snapshot."""
    query = (
        "select coalesce(detail_json -> 'shape_version', '0') from raw.lead_snapshot order by id desc limit 1"
    )
    version: int | None = scalar(connection, query)
    return version


def recorded_shape(connection: Connection, table_id: str) -> Shape | None:
    query = "select shape_json from ledger.table_shape where noco_table_id = %s order by version desc limit 1"
    stored = scalar(connection, query, [table_id])
    return Shape.from_json(stored) if stored else None


def record_shape(connection: Connection, table_id: str, observed: Observed, by: str | None = None) -> None:
    """The caller holds the snapshot's lock. A column that was dropped keeps its key, since old stamps name it."""
    shape = observed.shape
    connection.execute(
        """
        insert into ledger.table_shape (noco_table_id, version, shape_json, changes, accepted_by)
        values (%s, %s, %s, %s, %s) on conflict do nothing
        """,
        [table_id, shape.version, Jsonb(asdict(shape)), [each.told for each in observed.drift], by],
    )
    keys: dict[str, str | None] = {column.id: None for column in observed.listed if not column.is_stored}
    keys_by_id = keys | {column.column_id: column.key for column in shape.columns if column.column_id}
    connection.execute(
        """
        insert into raw.noco_column as known select * from unnest(%s::text[], %s::text[])
        on conflict (column_id) do update set column_name = excluded.column_name
        where known.column_name is distinct from excluded.column_name
        """,
        [list(keys_by_id), list(keys_by_id.values())],
    )


def list_columns(meta: MetaSource) -> list[NocoColumn]:
    """As much as the read role may see, which can be nothing."""
    for selected in ("id, column_name, title, uidt, meta::text", "id, column_name"):
        query = sql.SQL(f"select {selected} from {{}} where fk_model_id = {{}}")
        with suppress(Unreadable), meta.database.reading():
            return [
                NocoColumn(*row)
                for row in meta.database.fetch(query.format(meta.relation(TABLE), meta.table_id))
            ]
    return []


def describe(columns: Iterable[TableColumn], listed: Iterable[NocoColumn]) -> list[ShapeColumn]:
    """What PostgreSQL and NocoDB together say of each stored column."""
    stored = {column.name: column for column in listed if column.is_stored}
    return [_described(column, stored.get(column.name, NocoColumn("", None))) for column in columns]


def _described(column: TableColumn, listed: NocoColumn) -> ShapeColumn:
    return ShapeColumn(
        column.name,
        column.db_type,
        defaults=() if column.default is None else (column.default,),
        is_computed=column.is_computed,
        is_required=column.is_required,
        is_nullable=column.is_nullable,
        column_id=listed.id or None,
        title=listed.title,
        ui_type=listed.ui_type,
        is_validated=bool((json.loads(listed.meta or "{}") or {}).get("validate")),
    )


def _contract_shape(connection: Connection | None) -> Shape:
    """With the ids that a snapshot without a shape has seen, so that a rename since then is followed."""
    query = """
        select jsonb_object_agg(column_name, id) from (
            select column_name, min(column_id) as id from raw.noco_column
            where column_name is not null group by 1 having count(*) = 1
        ) as named
    """
    ids = (scalar(connection, query) if connection else None) or {}
    columns = (ShapeColumn(c.name, c.db_type, key=c.name, column_id=ids.get(c.name)) for c in COLUMNS)
    return Shape(0, tuple(columns), CONTRACT_MAPPING)
