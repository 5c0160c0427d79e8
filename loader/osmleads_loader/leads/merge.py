"""Makes raw.lead equal to the lead table, touching only the rows that differ.

The rows as they stood go to the temporary table `lead_before`, for `changes` to compare.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NoReturn

from psycopg import sql
from tqdm import tqdm

from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import Refused
from osmleads_loader.leads.arriving import Arriving
from osmleads_loader.leads.database import Query
from osmleads_loader.leads.statements import VALUE_COLUMNS, lead_statement, listed
from osmleads_loader.leads.transport import Transport

BATCH_ROWS = 50_000
# Beyond this share, reading everything is quicker than naming the rows.
MOST_BY_ID = 0.25
REMOVED_SHARE, REMOVED_FLOOR, EMPTIED_FLOOR = 0.05, 100, 10


@dataclass(frozen=True)
class Merged:
    rows: int
    max_record_id: int
    read: int
    added: int
    updated: int
    removed: int


class Merge:
    def __init__(
        self, connection: Connection, transport: Transport, arriving: Arriving, snapshot_id: int
    ) -> None:
        self._connection = connection
        self._transport = transport
        self._arriving = arriving
        self._snapshot_id = snapshot_id

    def run(self, *, compare_all: bool, allow_removed: int) -> Merged:
        connection = self._connection
        connection.execute("create temp table lead_version (row_version bigint, id bigint) on commit drop")
        self._transport.copy_versions("lead_version")
        connection.execute("analyze lead_version")
        totals = connection.execute(
            "select count(*), coalesce(max(id), 0) as max from lead_version"
        ).fetchall()
        rows, max_record_id = totals[0]["count"], totals[0]["max"]
        if not scalar(connection, "select exists (select from raw.lead)"):
            self._fill(rows)
            return Merged(rows, max_record_id, read=rows, added=rows, updated=0, removed=0)

        connection.execute("""
            create temp table lead_differing on commit drop as
            select id, live.row_version is null as is_gone, lead.loaded_in is null as is_new
            from lead_version as live full join raw.lead using (id)
            where live.row_version is distinct from lead.row_version or live.row_version is null;
            analyze lead_differing
        """)
        counts = connection.execute("""
            select count(*) filter (where not is_gone) as written, count(*) filter (where is_new) as added
            from lead_differing
        """).fetchall()[0]
        removed = self._remove(rows, rows - counts["added"], allow_removed)
        read = (
            rows
            if compare_all or counts["written"] > max(MOST_BY_ID * rows, BATCH_ROWS)
            else counts["written"]
        )
        updated = self._update(self._ranges() if read == rows else self._written_ids(), read)
        return Merged(rows, max_record_id, read, counts["added"], updated, removed)

    def _fill(self, rows: int) -> None:
        # A table that is truncated and filled in one transaction need not pass through the log.
        self._connection.execute("truncate raw.lead")
        with _progress_bar(rows) as progress:
            for batch in self._ranges():
                progress.update(self._insert("raw.lead", batch, is_first=True))

    def _insert(self, table: str, batch: Query, *, is_first: bool = False) -> int:
        rows = self._arriving.select(f"{self._transport.rows(batch)} as arriving", is_first=is_first)
        return self._connection.execute(f"""
            insert into {table} ({listed(VALUE_COLUMNS)}, row_version, loaded_in)
            select *, {self._snapshot_id} from ({rows}) as shaped
        """).rowcount

    def _remove(self, rows: int, kept: int, allow_removed: int) -> int:
        unexplained = scalar(
            self._connection,
            """
            select count(*) from lead_differing
            where is_gone and id not in (select noco_record_id from our_write where kind = 'delete')
            """,
        )
        limit = max(REMOVED_FLOOR, int(REMOVED_SHARE * (kept + unexplained))) if rows else EMPTIED_FLOOR
        if unexplained > max(limit, allow_removed):
            raise Refused(
                f"{unexplained:,} of {kept + unexplained:,} leads are gone since the last snapshot; "
                f"the limit is {max(limit, allow_removed):,}. Nothing was changed. Check that the read DSN "
                "names the right database; if they were really deleted, "
                f"run `osmleads load noco --allow-removed {unexplained}`."
            )
        removed: int = scalar(self._connection, lead_statement("remove_gone"), {})
        return removed

    def _update(self, batches: Iterator[Query], rows: int) -> int:
        connection, updated = self._connection, 0
        connection.execute("create temp table lead_arrived (like raw.lead) on commit drop")
        with _progress_bar(rows) as progress:
            for batch in batches:
                connection.execute("truncate lead_arrived")
                progress.update(self._insert("lead_arrived", batch))
                updated += scalar(connection, lead_statement("keep_changed"), {})
                connection.execute(lead_statement("take_arrived"), {})
        return updated

    def _ranges(self) -> Iterator[Query]:
        ranges = self._connection.execute(f"""
            select min(id), max(id)
            from (select id, row_number() over (order by id) - 1 as place from lead_version) as numbered
            group by place / {BATCH_ROWS} order by 1
        """)
        for ids in ranges:
            yield sql.SQL("id between {min} and {max}").format(**ids)

    def _written_ids(self) -> Iterator[Query]:
        ids = scalar(
            self._connection, "select array(select id from lead_differing where not is_gone order by 1)"
        )
        for start in range(0, len(ids), BATCH_ROWS):
            named = ",".join(map(str, ids[start : start + BATCH_ROWS]))
            yield sql.SQL("id = any({}::integer[])").format(f"{{{named}}}")


def _progress_bar(rows: int) -> "tqdm[NoReturn]":
    return tqdm(total=rows, desc="Reading leads", unit=" rows", unit_scale=True, disable=None, leave=False)
