"""Takes the snapshot of the lead table and its evidence, in one transaction of the sidecar."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any, Literal

import psycopg
from psycopg.types.json import Jsonb

from osmleads_core.noco.reading import SchemaChanged
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Failed, Refused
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
from osmleads_loader.leads.transports import ForeignTable, NoForeignServer, Pages

log = logging.getLogger("osmleads")

Method = Literal["auto", "fdw", "pages"]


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


def take_snapshot(
    connection: Connection, sources: Sources, method: Method = "auto", *, allow_removed: int = 0
) -> LeadSnapshot:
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
        read = _read_leads(connection, sources.leads, arriving, method, last, snapshot_id, allow_removed)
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
            "method": read.method,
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
        method=read.method,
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
    method: str
    moment: Moment
    same_database: bool
    merged: Merged


def _read_leads(
    connection: Connection,
    source: LeadSource,
    arriving: Arriving,
    method: Method,
    last: Row | None,
    snapshot_id: int,
    allow_removed: int,
) -> _Read:
    def merge(transport: Pages | ForeignTable) -> _Read:
        merged = Merge(connection, transport, arriving, snapshot_id).run(
            compare_all=compare_all, allow_removed=allow_removed
        )
        return _Read(transport.method, moment, same_database, merged)

    with source.reading() as repository:
        source.warn_if_writable()
        moment = source.database.moment(source.relation)
        then = moment_of(last)
        same_database = then is not None and moment.continues(then)
        compare_all = not (
            then and moment.surely_continues(then) and arriving.last_version == arriving.shape.version
        )
        if last and compare_all:
            log.info("The lead table's database was restarted, restored or altered: comparing every row")
        if (foreign := _foreign_table(connection, source, arriving, method)) is None:
            return merge(Pages(connection, repository, arriving))
    with _same_columns(source, arriving.fingerprint):
        read = merge(foreign)
    foreign.drop()
    return read


@contextmanager
def _same_columns(source: LeadSource, fingerprint: str) -> Iterator[None]:
    """For a read that takes its lock after the schema's check; from then on the columns stand still."""
    try:
        yield
    except (psycopg.DataError, psycopg.ProgrammingError):
        _require_unchanged(source, fingerprint)
        raise
    _require_unchanged(source, fingerprint)


def _require_unchanged(source: LeadSource, fingerprint: str) -> None:
    with source.reading() as repository:
        if repository.read_schema().fingerprint != fingerprint:
            raise SchemaChanged


def moment_of(snapshot: Row | None) -> Moment | None:
    stored = snapshot["detail_json"].get("moment") if snapshot else None
    return Moment(**stored) if stored else None


def _foreign_table(
    connection: Connection, source: LeadSource, arriving: Arriving, method: Method
) -> ForeignTable | None:
    if method == "pages":
        return None
    try:
        return ForeignTable(connection, source, arriving)
    except NoForeignServer as error:
        if method == "fdw":
            raise Failed(
                f"The sidecar cannot read the lead table through postgres_fdw ({error}); "
                'mend that, or set snapshot = "auto" under [noco].'
            ) from None
        log.info(f"Reading the lead table page by page, as postgres_fdw cannot be used ({error})")
        return None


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
