"""The ids that every load looks for, whatever their tags."""

from dataclasses import dataclass

import numpy as np

from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_loader.osm.blocks import TYPES, Ids


@dataclass(frozen=True)
class Watched:
    ids: dict[str, Ids]
    seq: int


def read_watched(connection: Connection) -> Watched:
    """One statement, so the highest number is that of these very ids."""
    rows = connection.execute(
        """
        select osm_type::text, string_agg(int8send(osm_id), '') as ids, max(since_seq) as seq
        from raw.osm_watch
        group by osm_type
        """,
        binary=True,
    ).fetchall()
    packed = {row["osm_type"]: row["ids"] for row in rows}
    return Watched(
        {kind: np.sort(np.frombuffer(packed.get(kind, b""), ">i8").astype(np.int64)) for kind in TYPES},
        max((row["seq"] for row in rows), default=0),
    )


def watch_found(connection: Connection, looked_up_to: int) -> int:
    """Watches what the file held, under the watch lock. Returns the number up to which it looked."""
    others_came = scalar(
        connection, "select exists (select from raw.osm_watch where since_seq > %s)", [looked_up_to]
    )
    seq: int = scalar(connection, "select nextval('raw.osm_watch_seq')")
    connection.execute(
        """
        insert into raw.osm_watch (osm_type, osm_id, since_seq)
        select osm_type, osm_id, %s
        from found
        where not exists (
            select from raw.osm_watch as watch
            where watch.osm_type = found.osm_type and watch.osm_id = found.osm_id
        )
        order by osm_id, osm_type
        """,
        [seq],
    )
    # Ids that others added while the file was read have lower numbers than ours, and were not looked for.
    return looked_up_to if others_came else seq
