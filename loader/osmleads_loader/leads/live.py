"""The lead table and its evidence as they are now, for the checks just before and after a write."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from psycopg import sql

from osmleads_core.noco.reading import PageRequest, SchemaChanged
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Refused
from osmleads_loader.leads import time_zones
from osmleads_loader.leads.audit import AuditMark, column_keys, count_entries, live_changes, rows_as_deleted
from osmleads_loader.leads.columns import checked_columns
from osmleads_loader.leads.database import Unreadable
from osmleads_loader.leads.downstream import LiveDownstream
from osmleads_loader.leads.links import with_link_tables
from osmleads_loader.leads.people import count_comments
from osmleads_loader.leads.records import as_records, readable_part
from osmleads_loader.leads.snapshot import moment_of, newest_snapshot
from osmleads_loader.leads.sources import Sources

log = logging.getLogger("osmleads")

PAGE_ROWS = 1000
_AUDIT = "NocoDB's audit"


class LiveLeads:
    """Each read is a short transaction of its own, and checks the schema again."""

    def __init__(self, connection: Connection, sources: Sources) -> None:
        self._connection = connection
        self._sources = sources
        self._leads = sources.leads
        self._meta = sources.meta
        self._snapshot = newest_snapshot(connection, sources.meta.table_id)
        detail = self._snapshot["detail_json"] if self._snapshot else {}
        self._audit_mark = AuditMark(**detail.get("audit", {}))
        observed = checked_columns(connection, sources)
        self._downstream = [
            LiveDownstream(connection, table, detail.get("downstream", {}).get(table.name))
            for table in with_link_tables(sources, observed).downstream
        ]
        self._given_versions: dict[int | None, dict[int, int]] = {}
        self._warned: set[str] = set()
        self._arriving = observed.arriving
        self.shape = self._arriving.shape
        self._keys = column_keys(connection, self.shape)
        with self._leads.reading():
            self._leads.warn_if_writable()

    def records(self, ids: Iterable[int]) -> dict[int, Row]:
        """Whole rows, as `raw.lead_record` gives them. A trashed row is there; a deleted one is not."""
        return {record["id"]: record for record in self._by_ids(sorted(set(ids)))}

    def max_id(self) -> int:
        with self._leads.reading():
            query = sql.SQL("select coalesce(max(id), 0) from {}").format(self._leads.relation)
            return int(self._leads.database.fetch(query)[0][0])

    def added_since(self, max_id: int) -> Iterator[Row]:
        while page := self._page(after_id=max_id):
            yield from page
            if len(page) < PAGE_ROWS:
                return
            max_id = page[-1]["id"]

    def changed_since_snapshot(self, snapshot_id: int | None = None) -> Iterator[Row]:
        """Rows added or written since a snapshot, by default the newest. It costs one scan of the table.

        A later call for the same snapshot gives a row again only if it has been written again.
        """
        is_first_call = snapshot_id not in self._given_versions
        given = self._given_versions.get(snapshot_id, {})
        versions = {key: version for key, version in self._written().items() if given.get(key) != version}
        ids = scalar(
            self._connection,
            """
            select array(
                select id from unnest(%s::bigint[], %s::bigint[]) as live (id, row_version)
                where live.row_version is distinct from (select row_version from raw.lead where id = live.id)
                union
                select id from raw.lead where loaded_in > %s::bigint
                order by id
            )
            """,
            [list(versions), list(versions.values()), snapshot_id if is_first_call else None],
        )
        yield from self._by_ids(ids)
        self._given_versions[snapshot_id] = given | versions

    def forget_changes(self) -> None:
        self._given_versions.clear()

    def likely_zones(self) -> list[str]:
        return time_zones.likely_zones(self._leads)

    def api_times(self, times: Collection[str], zone: str) -> dict[str, time_zones.ApiTime]:
        return time_zones.api_times(self._leads, times, zone)

    def changes(self, ids: Iterable[int]) -> dict[int, list[Row]]:
        """For each lead, the audit's entries that neither the ledger has nor our journal explains."""
        found: dict[int, list[Row]] = {record_id: [] for record_id in ids}
        with self._if_readable(_AUDIT):
            for change in live_changes(
                self._connection, self._meta, self._keys, self._audit_mark, list(found)
            ):
                found[change["noco_record_id"]].append(change)
        return found

    def count_entries(self, ids: Iterable[int]) -> dict[int, int]:
        counts = dict.fromkeys(ids, 0)
        with self._if_readable(_AUDIT):
            counts |= count_entries(self._meta, self._audit_mark, list(counts))
        return counts

    def as_deleted(self, ids: Iterable[int]) -> dict[int, Row]:
        """Each lead as the audit saw it go, without most times and numbers."""
        told: dict[int, Row] = {}
        with self._if_readable(_AUDIT):
            told = rows_as_deleted(self._connection, self._meta, self._keys, self._audit_mark, list(ids))
        rows = [readable_part(self.shape, values) | {"id": lead} for lead, values in told.items() if values]
        return {record["id"]: record for record in as_records(self._connection, self._arriving, rows)}

    def evidence(self, ids: Iterable[int]) -> dict[int, Row]:
        """For each lead, the `live` argument of `recorded_relationships`. What cannot be read says so."""
        wanted = sorted(set(ids))
        comments, changes, tables, rows = None, self.changes(wanted), [], []
        with self._if_readable("NocoDB's comments"):
            comments = count_comments(self._meta, wanted)
        for downstream in self._downstream:
            name, is_readable = downstream.table.name, False
            with self._if_readable(f"The downstream table {name}"):
                rows += downstream.new_rows()
                is_readable = True
            tables.append({"name": name, "is_readable": is_readable})
        return {
            record_id: {
                "comments": None if comments is None else comments.get(record_id, 0),
                "changes": changes[record_id],
                "downstream_tables": tables,
                "downstream_rows": rows,
            }
            for record_id in wanted
        }

    def _written(self) -> dict[int, int]:
        source, then = self._leads, moment_of(self._snapshot)
        with source.reading():
            if then is None or not source.database.moment(source.relation).continues(then):
                raise Refused(
                    "The snapshot is not of this database, which may have been restored since; "
                    "run `osmleads load noco`, then plan again."
                )
            query = sql.SQL("select id, xmin::text::bigint from {} where {}")
            return dict(source.database.fetch(query.format(source.relation, then.written_since())))

    def _by_ids(self, ids: Sequence[int]) -> Iterator[Row]:
        for start in range(0, len(ids), PAGE_ROWS):
            yield from self._page(ids=tuple(ids[start : start + PAGE_ROWS]))

    def _page(self, after_id: int | None = None, ids: tuple[int, ...] | None = None) -> list[Row]:
        with self._leads.reading() as repository:
            request = PageRequest(self._arriving.fingerprint, PAGE_ROWS, after_id=after_id, ids=ids)
            try:
                page = next(repository.iter_pages(request), None)
            except SchemaChanged:
                checked_columns(self._connection, self._sources)  # names what has drifted
                raise
        rows = [dict(zip(self._arriving.names, row[1:], strict=True)) for row in (page.rows if page else ())]
        return as_records(self._connection, self._arriving, rows)

    @contextmanager
    def _if_readable(self, what: str) -> Iterator[None]:
        """Skips the rest of the block if its source does not answer, and warns of that once."""
        try:
            yield
        except Unreadable as error:
            if what not in self._warned:
                self._warned.add(what)
                log.warning(f"{what} cannot be read ({error}); `osmleads doctor` tells what to mend.")
