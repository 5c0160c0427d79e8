"""Copies a build's normalised names, phones and sites to `raw.search_pack`, where they outlast the build."""

from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.statements import statement

# So many lines fit a page, which is then read without unpacking.
PACK_LINES = 64
# A changed lead leaves its old line behind. With this many lines for each lead, all are packed anew.
REPACKED_FROM = 1.2


def pack_leads(connection: Connection, schema: str, snapshot_id: int | None, *, anew: bool) -> None:
    with connection.transaction():
        is_worn = scalar(connection, statement(__file__, "packs_are_worn"), {"most": REPACKED_FROM})
        if anew or is_worn:
            connection.execute("delete from raw.search_pack where region_id is null")
        since = scalar(connection, "select coalesce(max(loaded_in), -1) from raw.search_pack")
        query = statement(__file__, "pack", schema=schema, of_leads=True, pack_lines=PACK_LINES)
        connection.execute(query, {"region": None, "loaded_in": snapshot_id, "since": since})


def pack_objects(connection: Connection, schema: str, region: str) -> None:
    """Writes only the packs that differ."""
    query = statement(__file__, "pack", schema=schema, of_leads=False, pack_lines=PACK_LINES)
    connection.execute(query, {"region": region, "loaded_in": None})
