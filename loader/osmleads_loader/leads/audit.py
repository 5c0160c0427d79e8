"""NocoDB's audit entries for leads, as changes that our journal does not explain.

The audit is larger than the lead table and has no index on time, so it is read by its index on the record.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from psycopg import sql
from psycopg.types.json import Jsonb

from osmleads_core.noco.shape import Shape
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_loader.leads.database import CHUNK_ROWS
from osmleads_loader.leads.sources import MetaSource
from osmleads_loader.leads.statements import lead_statement

Keys = Mapping[str, str]

TABLE = "nc_audit_v2"
# NocoDB writes an entry after it has replied, so each load reads the end of the last one again.
OVERLAP = timedelta(hours=1)
# Each connection appends to a page of its own, which need not be the table's last.
OVERLAP_PAGES = 1000
_ENTRY = {
    "audit_id": "text",
    "noco_record_id": "bigint",
    "changed_by": "text",
    "changed_at": "timestamp",
    "details": "text",
}
_DEFINITION = ", ".join(f"{name} {db_type}" for name, db_type in _ENTRY.items())


@dataclass(frozen=True)
class AuditMark:
    """How far the audit has been read."""

    since: str | None = None
    base_id: str | None = None  # leads the audit's index
    mapping_id: int = 0
    pages: int | None = None  # how long the table was; None until all of it has been read


def column_keys(connection: Connection, shape: Shape) -> Keys:
    """Our key for each id and title that an entry may name, of dropped columns too."""
    known = connection.execute(
        "select column_id, column_name from raw.noco_column where column_name is not null"
    )
    return {row["column_id"]: row["column_name"] for row in known} | dict(shape.keys_by_label)


def load_audit(
    connection: Connection,
    meta: MetaSource,
    keys: Keys,
    mark: AuditMark,
    snapshot_id: int,
    since_journal: int,
) -> AuditMark:
    mapping_id = scalar(connection, "select coalesce(max(id), 0) from ledger.noco_lead_mapping")
    connection.execute(f"create temp table audit_entry ({_DEFINITION}) on commit drop")
    with meta.database.reading():
        base_id = mark.base_id or find_base_id(meta)
        if base_id is None:
            return AuditMark()
        pages = _pages(meta)
        rounds: list[tuple[list[int], str | None]]
        if mark.pages is None:
            rounds = [(_of_interest(connection, since_snapshot=0, named=[]), None)]
        else:
            marks = {"mapping": mark.mapping_id, "journal": since_journal}
            appended = _appended_to(meta, mark, min(mark.pages, pages))
            rounds = [
                (_of_interest(connection, snapshot_id, appended), mark.since),
                (scalar(connection, lead_statement("leads_to_reread"), marks), None),
            ]
        newest = [
            _record(
                connection, meta, keys, select_entries(meta, base_id, ids[start : start + CHUNK_ROWS], since)
            )
            for ids, since in rounds
            for start in range(0, len(ids), CHUNK_ROWS)
        ]
    return AuditMark(max(filter(None, (*newest, mark.since)), default=None), base_id, mapping_id, pages)


def live_changes(
    connection: Connection, meta: MetaSource, keys: Keys, mark: AuditMark, ids: Sequence[int]
) -> list[Row]:
    """Entries for these leads that the ledger lacks, shaped as its rows."""
    return _read_live(
        connection, meta, keys, select_entries(meta, mark.base_id, ids, mark.since), "unexplained_entries"
    )


def rows_as_deleted(
    connection: Connection, meta: MetaSource, keys: Keys, mark: AuditMark, ids: Sequence[int]
) -> dict[int, Row]:
    """The values that each lead had at its last deletion, without the blanks."""
    query = sql.SQL("""
        select distinct on (row_id) id::text, row_id, null, null, details::text
        from {} and op_type = 'DATA_DELETE' order by row_id, created_at desc, id desc
    """).format(_entries_of(meta, mark.base_id, ids))
    entries = _read_live(connection, meta, keys, query, "parsed_entries")
    return {entry["noco_record_id"]: entry["new_values"] for entry in entries}


def count_entries(meta: MetaSource, mark: AuditMark, ids: Sequence[int]) -> dict[int, int]:
    """An insert's entry is left out, since it may still be on its way when the new lead is checked."""
    query = sql.SQL("select row_id::bigint, count(*) from {} and op_type <> 'DATA_INSERT' group by row_id")
    with meta.database.reading():
        return dict(meta.database.fetch(query.format(_entries_of(meta, mark.base_id, ids))))


def find_base_id(meta: MetaSource) -> str | None:
    query = sql.SQL("select base_id from {} where fk_model_id = {} and row_id is not null limit 1")
    found = meta.database.fetch(query.format(meta.relation(TABLE), meta.table_id))
    return found[0][0] if found else None


def select_entries(
    meta: MetaSource, base_id: str | None, ids: Sequence[int], since: str | None = None
) -> sql.Composed:
    # A link to another table's record is someone's work, and leaves no value in the row.
    query = sql.SQL("""
        select
            id::text, row_id, coalesce(fk_user_id, "user"), created_at::timestamp::text,
            case when op_type in ('DATA_UPDATE', 'DATA_BULK_ALL_UPDATE') then details::text end
        from {} and op_type in ('DATA_UPDATE', 'DATA_BULK_ALL_UPDATE', 'DATA_LINK', 'DATA_UNLINK')
    """).format(_entries_of(meta, base_id, ids))
    return query + sql.SQL(" and created_at >= {}").format(since) if since else query


def _read_live(
    connection: Connection, meta: MetaSource, keys: Keys, query: sql.Composed, statement: str
) -> list[Row]:
    with meta.database.reading():
        rows = meta.database.fetch(query)
    if not rows:
        return []
    arriving = f"jsonb_to_recordset(:entries::jsonb) as arriving ({_DEFINITION})"
    read = connection.execute(
        f"select to_jsonb(entry) as entry from ({lead_statement(statement, entries=arriving)}) as entry",
        {
            "table_id": meta.table_id,
            "keys": Jsonb(keys),
            "entries": json.dumps([dict(zip(_ENTRY, r, strict=True)) for r in rows]),
        },
    )
    return [row["entry"] for row in read]


def _entries_of(meta: MetaSource, base_id: str | None, ids: Sequence[int]) -> sql.Composed:
    entries = sql.SQL("{} where fk_model_id = {} and row_id = any({}::text[])").format(
        meta.relation(TABLE), meta.table_id, f"{{{','.join(map(str, ids))}}}"
    )
    return entries + sql.SQL(" and base_id = {}").format(base_id) if base_id else entries


def _pages(meta: MetaSource) -> int:
    query = sql.SQL("select pg_relation_size({}) / current_setting('block_size')::integer")
    return int(meta.database.fetch(query.format(meta.relation(TABLE).as_string()))[0][0])


def _appended_to(meta: MetaSource, mark: AuditMark, pages_then: int) -> list[int]:
    """Leads with an entry at the table's end. That finds one which came late, or left its row unchanged."""
    query = sql.SQL("""
        select distinct row_id::bigint from {}
        where ctid >= {}::tid and fk_model_id = {} and op_type <> 'DATA_INSERT' and created_at >= {}
            and row_id ~ '^[1-9][0-9]{{0,17}}$'
    """).format(
        meta.relation(TABLE),
        f"({max(0, pages_then - OVERLAP_PAGES)},0)",
        meta.table_id,
        mark.since or "-infinity",
    )
    return [record_id for (record_id,) in meta.database.fetch(query)]


def _of_interest(connection: Connection, since_snapshot: int, named: list[int]) -> list[int]:
    values = {"snapshot": since_snapshot, "named": named}
    return list(scalar(connection, lead_statement("leads_to_audit"), values))


def _record(connection: Connection, meta: MetaSource, keys: Keys, query: sql.Composed) -> str | None:
    """Returns the time from which the next load must read."""
    connection.execute("truncate audit_entry")
    with connection.cursor().copy("copy audit_entry from stdin") as copy:
        for rows in meta.database.stream(query):
            for row in rows:
                copy.write_row(row)
    connection.execute("analyze audit_entry (noco_record_id)")
    connection.execute(lead_statement("record_audit"), {"table_id": meta.table_id, "keys": Jsonb(keys)})
    # Never past the start of this load: an entry may be for a row that its snapshot lacks.
    newest = scalar(
        connection, "select least(max(changed_at), now()::timestamp) from audit_entry having count(*) > 0"
    )
    return (newest - OVERLAP).isoformat() if newest else None
