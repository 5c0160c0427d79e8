"""Brings the lead table's rows into temporary tables of the sidecar, by handing one COPY's bytes to another.

The sidecar never connects to the lead table's database, so it never learns the read password.
"""

from contextlib import closing

from psycopg import sql

from osmleads_core.sidecar.connection import Connection
from osmleads_loader.leads.arriving import Arriving
from osmleads_loader.leads.database import Query
from osmleads_loader.leads.sources import LeadSource

# The other server holds the versions of so many ids at once, in 80 MB at most.
IDS_IN_A_RANGE = 10_000_000
VERSIONS_IN_A_ROW = 10_000
# Python's cost is by the row, so ids and versions travel packed, and many to a row.
_VERSIONS = sql.SQL("""
    select packed[start:start + {step} - 1]
    from (
        select array_agg((id::integer::bigint << 32) | int8in(xidout(xmin))) as packed
        from {leads} where id between {first} and {last}
    ) as whole, generate_series(1, cardinality(packed), {step}) as start
""")


class Transport:
    """Lasts as long as the transactions that the caller holds in both databases."""

    def __init__(self, connection: Connection, source: LeadSource, arriving: Arriving) -> None:
        self._connection = connection
        self._source = source
        self._columns = sql.SQL(", ").join(sql.Identifier(remote) for _, _, remote in arriving.columns)
        connection.execute(f"""
            create temp table lead_batch ({arriving.definition}) on commit drop;
            create temp table packed_version (packed bigint[] storage external) on commit drop
        """)

    def copy_versions(self, table: str) -> None:
        """Fills a table of (row_version, id)."""
        first = self._least_id(sql.SQL("true"))
        while first is not None:
            last = first + IDS_IN_A_RANGE - 1
            query = _VERSIONS.format(
                leads=self._source.relation, first=first, last=last, step=VERSIONS_IN_A_ROW
            )
            self._relay(query, "packed_version", "binary")
            self._connection.execute(f"""
                insert into {table}
                select one & 4294967295, one >> 32 from (select unnest(packed) as one from packed_version) as unpacked
            """)
            first = self._least_id(sql.SQL("id > {}").format(last))

    def rows(self, condition: Query) -> str:
        """A table of `Arriving.columns`, which holds the rows until the next call."""
        query = sql.SQL("select {} from {} where {}").format(self._columns, self._source.relation, condition)
        self._relay(query, "lead_batch", "text")
        return "lead_batch"

    def _least_id(self, condition: Query) -> int | None:
        query = sql.SQL("select min(id) from {} where {}").format(self._source.relation, condition)
        least: int | None = self._source.database.fetch(query)[0][0]
        return least

    def _relay(self, query: Query, table: str, form: str) -> None:
        self._connection.execute(f"truncate {table}")
        with (
            self._connection.cursor().copy(f"copy {table} from stdin (format {form})") as copy,
            closing(self._source.database.copy_out(query, form)) as chunks,
        ):
            for chunk in chunks:
                copy.write(chunk)
