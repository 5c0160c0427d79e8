"""Takes the snapshot of the lead table and its evidence, in one transaction of the sidecar."""

import logging
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from psycopg.types.json import Jsonb

from osmleads_core.noco.reading import SchemaChanged
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Refused
from osmleads_loader.leads import changes
from osmleads_loader.leads.arriving import Arriving
from osmleads_loader.leads.audit import AuditMark, column_keys, load_audit
from osmleads_loader.leads.columns import checked_columns, record_shape
from osmleads_loader.leads.database import Moment, Unreadable
from osmleads_loader.leads.downstream import load_downstream
from osmleads_loader.leads.links import with_link_tables
from osmleads_loader.leads.merge import Merge, Merged
from osmleads_loader.leads.people import load_comments, load_users
from osmleads_loader.leads.sources import LeadSource, Sources
from osmleads_loader.leads.time_zones import likely_zones
from osmleads_loader.leads.transport import Transport

log = logging.getLogger("osmleads")

METHOD = "copy"


@dataclass(frozen=True)
class LeadSnapshot:
    snapshot_id: int
    method: str
    rows: int
    read_rows: int
    changed_rows: int  # added, updated and removed
    added_rows: int
    updated_rows: int
    removed_rows: int
    recorded_changes: int
    comments_readable: bool
    audit_readable: bool
    unreadable_downstream: tuple[str, ...]


def newest_snapshot(connection: Connection, table_id: str) -> Row | None:
    snapshot = connection.execute("select * from raw.lead_snapshot order by id desc limit 1").fetchone()
    # The ledger outlasts `raw`, and its record ids would name strangers in another table.
    known = (
        snapshot["noco_table_id"]
        if snapshot
        else scalar(connection, "select noco_table_id from ledger.noco_lead_mapping limit 1")
    )
    if known not in (None, table_id):
        raise Refused(
            f"This sidecar holds the history of table {known}, and the settings name {table_id}. Nothing was "
            "changed; put table_id back, or give the other table a sidecar of its own."
        )
    return snapshot


def take_snapshot(connection: Connection, sources: Sources, *, allow_removed: int = 0) -> LeadSnapshot:
    """The caller holds the snapshot's lock, so the journal stands still."""
    meta = sources.meta
    with connection.transaction():
        connection.execute("set local client_min_messages = warning")
        last = newest_snapshot(connection, meta.table_id)
        observed = checked_columns(connection, sources)
        arriving, shape = observed.arriving, observed.shape
        sources = with_link_tables(sources, observed)
        record_shape(connection, meta.table_id, observed)
        earlier: dict[str, Any] = last["detail_json"] if last else {}
        last_mark = last["journal_mark"] if last else 0
        mark = changes.journal_mark(connection)
        snapshot_id = scalar(connection, "select nextval(pg_get_serial_sequence('raw.lead_snapshot', 'id'))")
        changes_before = scalar(connection, "select coalesce(max(id), 0) from ledger.lead_change")

        detail: dict[str, Any] = {
            "open_intents": changes.prepare(connection, last_mark, earlier.get("open_intents", [])),
            "shape_version": shape.version,
            "absent_fields": shape.absent_fields,
            "unwritable_fields": shape.unwritable_fields,
            "unwritten_values": shape.unwritten_values,
        }
        if arriving.last_version != shape.version:
            changes.prepare_for_columns(connection, arriving, snapshot_id)
        read = _read_leads(connection, sources.leads, arriving, last, snapshot_id, allow_removed)
        merged = read.merged
        detail |= {"moment": asdict(read.moment), "read_rows": merged.read}
        detail["time_zone"] = likely_zones(sources.leads)[0]
        changed_rows = merged.added + merged.updated + merged.removed
        # Before the planner meets a table that was empty a moment ago.
        if changed_rows:
            is_much = changed_rows > merged.rows // 20
            connection.execute("analyze raw.lead" if is_much else "analyze raw.lead (id, loaded_in)")
        changes.record_changes(connection, meta.table_id, arriving.new_keys)

        def audit() -> None:
            known = AuditMark(**earlier.get("audit", {})) if read.same_database else AuditMark()
            keys = column_keys(connection, shape)
            detail["audit"] = asdict(load_audit(connection, meta, keys, known, snapshot_id, last_mark))

        comments_readable = _optional(
            connection, lambda: load_comments(connection, meta), "comments", "no lead is deleted"
        )
        audit_readable = _optional(connection, audit, "audit", "edits are known from snapshots alone")
        _optional(connection, lambda: load_users(connection, meta), "users", "[users] must give ids")
        if not observed.listed:
            _warn_unreadable("columns", "an edit counts for all fields")
        detail["downstream"] = load_downstream(connection, sources.downstream, earlier.get("downstream", {}))

        recorded = scalar(
            connection, "select count(*) from ledger.lead_change where id > %s", [changes_before]
        )
        connection.execute(
            "analyze raw.lead_comment, raw.noco_user, raw.noco_column, raw.downstream_table, ledger.lead_change"
        )
        stored = {
            "id": snapshot_id,
            "noco_table_id": meta.table_id,
            "method": METHOD,
            "schema_fingerprint": arriving.fingerprint,
            "row_count": merged.rows,
            "changed_rows": changed_rows,
            "max_record_id": merged.max_record_id,
            "journal_mark": mark,
            "comments_readable": comments_readable,
            "audit_readable": audit_readable,
            "detail_json": Jsonb(detail),
        }
        connection.execute(
            f"insert into raw.lead_snapshot ({', '.join(stored)}) values ({', '.join(['%s'] * len(stored))})",
            list(stored.values()),
        )
    return LeadSnapshot(
        snapshot_id=snapshot_id,
        method=METHOD,
        rows=merged.rows,
        read_rows=merged.read,
        changed_rows=changed_rows,
        added_rows=merged.added,
        updated_rows=merged.updated,
        removed_rows=merged.removed,
        recorded_changes=recorded,
        comments_readable=comments_readable,
        audit_readable=audit_readable,
        unreadable_downstream=tuple(t.name for t in sources.downstream if t.name not in detail["downstream"]),
    )


@dataclass(frozen=True)
class _Read:
    moment: Moment
    same_database: bool
    merged: Merged


def _read_leads(
    connection: Connection,
    source: LeadSource,
    arriving: Arriving,
    last: Row | None,
    snapshot_id: int,
    allow_removed: int,
) -> _Read:
    with source.reading() as repository:
        source.database.hold(source.relation)
        if repository.read_schema().fingerprint != arriving.fingerprint:
            raise SchemaChanged
        source.warn_if_writable()
        moment = source.database.moment(source.relation)
        then = moment_of(last)
        same_database = then is not None and moment.continues(then)
        compare_all = not (
            then and moment.surely_continues(then) and arriving.last_version == arriving.shape.version
        )
        if last and compare_all:
            log.info("The lead table's database was restarted, restored or altered: comparing every row")
        merge = Merge(connection, Transport(connection, source, arriving), arriving, snapshot_id)
        return _Read(moment, same_database, merge.run(compare_all=compare_all, allow_removed=allow_removed))


def moment_of(snapshot: Row | None) -> Moment | None:
    stored = snapshot["detail_json"].get("moment") if snapshot else None
    return Moment(**stored) if stored else None


def _optional(connection: Connection, load: Callable[[], None], what: str, consequence: str) -> bool:
    try:
        with connection.transaction():
            load()
    except Unreadable as error:
        _warn_unreadable(what, consequence, f" ({error})")
        return False
    return True


def _warn_unreadable(what: str, consequence: str, why: str = "") -> None:
    log.warning(
        f"NocoDB's {what} cannot be read{why}, so {consequence}; `osmleads doctor` tells what to mend."
    )
