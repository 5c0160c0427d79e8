"""Fills an empty raw.lead by one COPY that passes through unread, so both servers work at the same time."""

from collections.abc import Callable
from contextlib import closing

from psycopg import sql

from loader.leads.merge import Merged, progress_bar
from loader.leads.shape import VALUE_COLUMNS, arriving_columns, arriving_definition, as_lead, listed
from loader.leads.sources import LeadSource
from noco.contract import COLUMNS
from noco.schema import TableSchema
from sidecar.connection import Connection

METHOD = "copy"


def copy_whole_table(
    connection: Connection, source: LeadSource, schema: TableSchema, snapshot_id: int
) -> Merged:
    # Only the sidecar can shape these values, so rows that have one take a second COPY.
    to_shape = ["nc_row_meta", *(column.name for column in schema.added)]
    is_plain = sql.SQL(" and ").join(sql.SQL("{} is null").format(sql.Identifier(name)) for name in to_shape)
    plain = {c.name: c.db_type for c in COLUMNS if c.name not in to_shape} | {"id": "bigint"}
    plain_values = ", ".join(f'"{name}"::{db_type}' for name, db_type in plain.items())
    all_values = sql.SQL(", ").join(sql.Identifier(remote) for _, _, remote in arriving_columns(schema))

    # Rows that are frozen as they arrive need neither the log nor a later vacuum.
    connection.execute("truncate raw.lead")
    connection.execute(f"create temp table lead_to_shape ({arriving_definition(schema)}) on commit drop")
    with source.reading(), progress_bar(None) as progress:
        source.database.hold_columns(source.relation)
        rows = _pass_on(
            source,
            sql.SQL(
                "copy (select {}, xmin::text::bigint, {}::bigint from {} where {}) to stdout (format binary)"
            ).format(sql.SQL(plain_values), snapshot_id, source.relation, is_plain),
            connection,
            f"copy raw.lead ({listed(plain)}, row_version, loaded_in) from stdin (format binary, freeze)",
            progress.update,
        )
        rows += _pass_on(
            source,
            sql.SQL("copy (select {} from {} where not ({})) to stdout").format(
                all_values, source.relation, is_plain
            ),
            connection,
            "copy lead_to_shape from stdin",
            progress.update,
        )
    connection.execute(f"""
        insert into raw.lead ({listed(VALUE_COLUMNS)}, row_version, loaded_in)
        select {as_lead(schema)}, {snapshot_id} from lead_to_shape
    """)
    [highest] = connection.execute("select coalesce(max(id), 0) as id from raw.lead")
    return Merged(rows, highest["id"], read=rows, added=rows, updated=0, removed=0)


def _pass_on(
    source: LeadSource,
    copy_out: sql.Composed,
    connection: Connection,
    copy_in: str,
    on_rows: Callable[[int], object],
) -> int:
    cursor = connection.cursor()
    with cursor.copy(copy_in) as copy, closing(source.database.copy_out(copy_out)) as chunks:
        for rows in chunks:
            copy.write(b"".join(rows))
            on_rows(len(rows))
    return cursor.rowcount
