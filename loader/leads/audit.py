"""NocoDB's audit entries for leads, as changes that our journal does not explain."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from psycopg import sql

from loader.leads.changes import CLOCK_SLACK, WRITER_USER
from loader.leads.database import CHUNK_ROWS, Rows
from loader.leads.shape import STAMPS, has_history, names_osm, same_value
from loader.leads.sources import MetaSource
from noco.contract import by_column_names
from sidecar.connection import Connection, Row, scalar

TABLE = "nc_audit_v2"
# NocoDB writes an entry after it has replied, so each load reads the end of the last one again.
OVERLAP = timedelta(hours=1)
# Scrapers rewrite these on millions of rows. That they did is kept; the values are not.
_BULKY = (
    "array['scraped_at', 'lead_updated_at', 'raw_tags_json', 'source_bbox_json', 'raw_json', "
    "'categories_json', 'complete_address_json']"
)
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
    of_interest = f"""(
        select * from audit_entry as staged
        where exists (select from raw.lead where id = staged.noco_record_id and {names_osm("lead")})
            or {has_history("staged.noco_record_id")}
    )"""
    connection.execute(
        f"""
        insert into ledger.lead_change (
            noco_table_id, noco_record_id, origin, changed_fields, old_values, new_values,
            changed_by, changed_at, audit_id
        )
        {_unexplained(of_interest)}
        """,
        {"table_id": meta.table_id},
    )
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
    arriving = f"(select * from jsonb_to_recordset(%(entries)s::jsonb) as arriving ({_ENTRY}))"
    changes = connection.execute(
        f"select to_jsonb(change) as change from ({_unexplained(arriving)}) as change",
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
    ids = scalar(
        connection,
        f"""
        select array(
            select id from lead_before where not {names_osm("lead_before")}
            union
            select noco_record_id from ledger.noco_lead_mapping as mapping
            join raw.lead on lead.id = mapping.noco_record_id
            where mapping.id > %(mapping)s and not {names_osm("lead")}
            union
            select action.noco_record_id from ledger.write_journal as later
            join ledger.action on action.id = later.action_id and action.kind = 'refresh'
            where later.id > %(journal)s and exists (
                select from ledger.write_journal where action_id = later.action_id and id <= %(journal)s
            )
        )
        """,
        {"mapping": mark.mapping_id, "journal": since_journal},
    )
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
    return {_storable(name): _storable(value) for name, value in fields if name not in (*STAMPS, "nc_order")}


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return _NOT_IN_JSONB.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_storable(key): _storable(inner) for key, inner in value.items()}
    return [_storable(inner) for inner in value] if isinstance(value, list) else value


def _unexplained(entries: str) -> str:
    """Ours is an entry with an action's values before and after, at its time, by the writer's user.

    An open intent has no read-back to name the user. Its entries wait, and are read again once it is settled.
    Of a user's entries that keep no value, the newest stands for all with the same fields.
    """
    same_before = same_value("field", "entry.old_values ->> field", "values_before ->> field")
    same_after = same_value("field", "entry.new_values ->> field", "values_after ->> field")
    return f"""
        select
            %(table_id)s::text as noco_table_id, noco_record_id, 'audit' as origin, changed_fields,
            old_values, new_values, changed_by, changed_at, audit_id
        from (
            select distinct on (
                noco_record_id, changed_by, changed_fields,
                case when changed_fields <@ {_BULKY} then '' else audit_id end
            )
                noco_record_id, changed_fields, changed_by, changed_at, audit_id,
                old_values - {_BULKY} as old_values, new_values - {_BULKY} as new_values
            from {entries} as entry
            where not exists (
                select from ledger.action
                cross join lateral (
                    select * from ledger.write_journal where action_id = action.id order by id desc limit 1
                ) as outcome
                where action.noco_record_id = entry.noco_record_id and action.kind = 'refresh'
                    and action.values_after ?& entry.changed_fields
                    and not exists (
                        select from unnest(entry.changed_fields) as field
                        where not {same_after} or values_before ? field and not {same_before}
                    )
                    and (
                        outcome.event = 'applied' and entry.changed_by = outcome.record_json ->> 'updated_by'
                        and entry.changed_at - (outcome.record_json ->> 'updated_at')::timestamp
                            between interval '-5 seconds' and interval '1 minute'
                        or (
                            outcome.event = 'intent'
                            or outcome.event = 'applied' and entry.changed_by = {WRITER_USER}
                        )
                        and exists (
                            select from ledger.write_journal as intent
                            where intent.action_id = action.id and intent.event = 'intent'
                                and entry.changed_at - intent.recorded_at::timestamp
                                    between -{CLOCK_SLACK} and {CLOCK_SLACK}
                        )
                    )
            )
            order by
                noco_record_id, changed_by, changed_fields,
                case when changed_fields <@ {_BULKY} then '' else audit_id end, changed_at desc, audit_id desc
        ) as unexplained
        where not exists (
            select from ledger.lead_change as known
            where known.audit_id = unexplained.audit_id and known.noco_record_id = unexplained.noco_record_id
        )
        order by changed_at, audit_id
    """
