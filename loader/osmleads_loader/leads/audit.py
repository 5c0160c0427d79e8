"""NocoDB's audit entries for leads, as changes that our journal does not explain."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from psycopg import sql

from osmleads_core.noco.contract import by_column_names
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_loader.leads.database import CHUNK_ROWS, Rows
from osmleads_loader.leads.shape import STAMPS, lead_statement
from osmleads_loader.leads.sources import MetaSource

TABLE = "nc_audit_v2"
# NocoDB writes an entry after it has replied, so each load reads the end of the last one again.
OVERLAP = timedelta(hours=1)
_ENTRY = (
    "audit_id text, noco_record_id bigint, changed_by text, changed_at timestamp, "
    "changed_fields text[], old_values jsonb, new_values jsonb"
)
_NOT_IN_JSONB = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True)
class AuditMark:
    """How far the audit has been read."""

    since: str | None = None
    base_id: str | None = None  # leads the audit's index
    mapping_id: int = 0


def load_audit(connection: Connection, meta: MetaSource, mark: AuditMark, since_journal: int) -> AuditMark:
    mapping_id = scalar(connection, "select coalesce(max(id), 0) from ledger.noco_lead_mapping")
    connection.execute(f"create temp table audit_entry ({_ENTRY}) on commit drop")
    with meta.database.reading():
        base_id = mark.base_id or find_base_id(meta)
        for rows in meta.database.stream(select_entries(meta, since=mark.since)):
            _stage(connection, rows)
        ids = _leads_to_reread(connection, mark, since_journal) if mark.since else []
        for start in range(0, len(ids), CHUNK_ROWS):
            query = select_entries(
                meta, base_id=base_id, ids=ids[start : start + CHUNK_ROWS], before=mark.since
            )
            for rows in meta.database.stream(query):
                _stage(connection, rows)
    connection.execute("analyze audit_entry")
    connection.execute(lead_statement("record_audit"), {"table_id": meta.table_id})
    # Never past the start of this load: an entry may be for a row that its snapshot lacks.
    newest: datetime | None = scalar(
        connection, "select least(max(changed_at), now()::timestamp) from audit_entry having count(*) > 0"
    )
    since = (newest - OVERLAP).isoformat() if newest else None
    return AuditMark(max(filter(None, (since, mark.since)), default=None), base_id, mapping_id)


def live_changes(connection: Connection, meta: MetaSource, mark: AuditMark, ids: Sequence[int]) -> list[Row]:
    """Entries for these leads that the ledger lacks, shaped as its rows."""
    with meta.database.reading():
        rows = meta.database.fetch(select_entries(meta, base_id=mark.base_id, ids=ids, since=mark.since))
    if not rows:
        return []
    arriving = f"(select * from jsonb_to_recordset(:entries::jsonb) as arriving ({_ENTRY}))"
    unexplained = lead_statement("unexplained_entries", entries=arriving)
    changes = connection.execute(
        f"select to_jsonb(change) as change from ({unexplained}) as change",
        {"table_id": meta.table_id, "entries": json.dumps(list(_parsed(rows)))},
    )
    return [row["change"] | {"previous_by": None, "previous_at": None} for row in changes]


def find_base_id(meta: MetaSource) -> str | None:
    query = sql.SQL("select base_id from {} where fk_model_id = {} and row_id is not null limit 1")
    found = meta.database.fetch(query.format(meta.relation(TABLE), meta.table_id))
    return found[0][0] if found else None


def select_entries(
    meta: MetaSource,
    *,
    base_id: str | None = None,
    ids: Sequence[int] | None = None,
    since: str | None = None,
    before: str | None = None,
) -> sql.Composed:
    # A link to another table's record is someone's work, and leaves no value in the row.
    query = sql.SQL("""
        select
            id::text, row_id, coalesce(fk_user_id, "user"), created_at::timestamp::text,
            case when op_type = 'DATA_UPDATE' then details::text end
        from {}
        where fk_model_id = {} and op_type in ('DATA_UPDATE', 'DATA_LINK', 'DATA_UNLINK')
            and row_id ~ '^[1-9][0-9]{{0,17}}$'
    """).format(meta.relation(TABLE), meta.table_id)
    row_ids = None if ids is None else [str(record_id) for record_id in ids]
    for condition, value in (
        (" and base_id = {}", base_id),
        (" and row_id = any({})", row_ids),
        (" and created_at >= {}", since),
        (" and created_at < {}", before),
    ):
        if value is not None:
            query += sql.SQL(condition).format(value)
    return query


def _leads_to_reread(connection: Connection, mark: AuditMark, since_journal: int) -> list[int]:
    """Leads that have only now become of interest, and those whose open intent has been settled."""
    marks = {"mapping": mark.mapping_id, "journal": since_journal}
    ids = scalar(connection, lead_statement("leads_to_reread"), marks)
    return list(ids)


def _stage(connection: Connection, rows: Rows) -> None:
    connection.execute(
        f"insert into audit_entry select * from jsonb_to_recordset(%s::jsonb) as arriving ({_ENTRY})",
        [json.dumps(list(_parsed(rows)))],
    )


def _parsed(rows: Iterable[tuple[Any, ...]]) -> Iterator[Row]:
    for audit_id, row_id, user, created_at, details in rows:
        entry = {"audit_id": audit_id, "noco_record_id": row_id, "changed_by": user, "changed_at": created_at}
        try:
            told = json.loads(details, parse_constant=str, parse_float=_number)
            old, new = _fields(told.get("old_data") or {}), _fields(told["data"])
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            # Someone changed something, and which fields is not known.
            yield entry | {"old_values": {}, "new_values": {}}
        else:
            yield entry | {"changed_fields": sorted({*old, *new}), "old_values": old, "new_values": new}


def _number(text: str) -> float | str:
    return float(text) if math.isfinite(float(text)) else text


def _fields(by_title: dict[str, Any]) -> dict[str, Any]:
    fields = by_column_names(by_title).items()
    set_by_nocodb = (*STAMPS, "nc_order", "nc_row_meta")
    return {_storable(name): _storable(value) for name, value in fields if name not in set_by_nocodb}


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return _NOT_IN_JSONB.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_storable(key): _storable(inner) for key, inner in value.items()}
    return [_storable(inner) for inner in value] if isinstance(value, list) else value
