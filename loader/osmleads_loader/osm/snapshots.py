"""The ledger's rows about a load: the snapshot and its boundary."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from psycopg import sql
from psycopg.types.json import Jsonb

from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.locks import region_lock
from osmleads_loader.osm.boundary import Boundary

_DIED = "The load was stopped before it ended. Nothing was counted; load the file again."


@dataclass(frozen=True)
class Snapshot:
    id: str
    region_id: str
    completeness_status: str
    data_time: datetime
    is_in_sequence: bool
    watch_seq: int
    kept_keys: list[str]
    extract_metadata_json: dict[str, Any]

    @property
    def counts(self) -> dict[str, int]:
        return dict(self.extract_metadata_json.get("counts", {}))


def begin_attempt(connection: Connection, region: str, source_url: str) -> str:
    """Needs the region's lock: an unfinished attempt is then a dead one."""
    connection.execute(
        """
        update ledger.source_snapshot set completeness_status = 'failed', failure_reason = %s
        where region_id = %s and completeness_status = 'unknown'
        """,
        [_DIED, region],
    )
    snapshot_id: str = scalar(
        connection,
        """
        insert into ledger.source_snapshot
        (id, region_id, source_url, downloaded_at, completeness_status, extract_metadata_json)
        select %(region)s::text || '-' || count(*) + 1, %(region)s, %(url)s, now(), 'unknown', '{}'
        from ledger.source_snapshot
        where region_id = %(region)s
        returning id
        """,
        {"region": region, "url": source_url},
    )
    return snapshot_id


def record(connection: Connection, snapshot_id: str, **values: Any) -> None:
    settings = sql.SQL(", ").join(sql.SQL("{} = %s").format(sql.Identifier(name)) for name in values)
    connection.execute(
        sql.SQL("update ledger.source_snapshot set {} where id = %s").format(settings),
        [*(Jsonb(value) if isinstance(value, dict) else value for value in values.values()), snapshot_id],
    )


def record_failure(connection: Connection, snapshot_id: str, reason: str) -> None:
    connection.execute(
        """
        update ledger.source_snapshot set completeness_status = 'failed', failure_reason = %s
        where id = %s and completeness_status = 'unknown'
        """,
        [reason.encode(errors="replace").decode().replace("\0", ""), snapshot_id],
    )


def record_untried(connection: Connection, region: str, source_url: str, reason: str) -> None:
    """A load that was never started is a failed one, which counts for nothing."""
    with region_lock(connection, region):
        record_failure(connection, begin_attempt(connection, region, source_url), reason)


def by_id(connection: Connection, snapshot_id: str) -> Snapshot | None:
    return _first(connection, "id = %s", snapshot_id)


def newest(connection: Connection, region: str) -> Snapshot | None:
    return _first(connection, "region_id = %s and is_in_sequence order by data_time desc", region)


def newest_partial(connection: Connection, region: str) -> Snapshot | None:
    return _first(
        connection,
        "region_id = %s and completeness_status = 'partial' order by data_time desc, downloaded_at desc",
        region,
    )


def first_of_file(connection: Connection, region: str, sha256: str) -> Snapshot | None:
    """The complete snapshot that this very file gave, or was taken for."""
    return _first(
        connection,
        """
        id in (
            select coalesce(extract_metadata_json ->> 'same_as', id)
            from ledger.source_snapshot
            where region_id = %s and file_sha256 = %s and completeness_status = 'complete'
                and not extract_metadata_json ? 'is_misdated'
        )
        order by downloaded_at
        """,
        region,
        sha256,
    )


def mark_misdated(connection: Connection, region: str, sha256: str) -> None:
    """A snapshot's time is history and stays. Those of this file only stop counting."""
    connection.execute(
        """
        update ledger.source_snapshot set extract_metadata_json = extract_metadata_json || '{"is_misdated": true}'
        where region_id = %s and file_sha256 = %s and completeness_status = 'complete'
        """,
        [region, sha256],
    )
    # The writer asks the recorded presence, so deletes that were approved on the wrong date stop at once.
    connection.execute(
        """
        update ledger.osm_source_presence set source_presence_state = 'missing', completeness_status = 'unknown'
        where source_presence_state = 'stale_confirmed' and extract_metadata_json -> 'asked_regions' ? %s
        """,
        [region],
    )


def record_boundary(connection: Connection, snapshot_id: str, boundary: Boundary | None) -> None:
    """Adds a revision if it says something new. A header's box never replaces an earlier boundary."""
    if boundary is None:
        return
    standing = connection.execute(
        """
        select revision, origin, is_hole, ring::text
        from ledger.snapshot_boundary
        where snapshot_id = %(id)s
            and revision = (select max(revision) from ledger.snapshot_boundary where snapshot_id = %(id)s)
        order by ring_number
        """,
        {"id": snapshot_id},
    ).fetchall()
    rings = [(boundary.origin, ring.is_hole, ring.as_polygon()) for ring in boundary.rings]
    if standing:
        spelt = [(*ring[:2], scalar(connection, "select %s::polygon::text", [ring[2]])) for ring in rings]
        if boundary.origin == "header_box" or spelt == [tuple(row.values())[1:] for row in standing]:
            return
    revision = standing[0]["revision"] + 1 if standing else 1
    with connection.cursor() as cursor:
        cursor.executemany(
            """
            insert into ledger.snapshot_boundary (snapshot_id, revision, ring_number, origin, is_hole, ring)
            values (%s, %s, %s, %s, %s, %s::polygon)
            """,
            [(snapshot_id, revision, number, *ring) for number, ring in enumerate(rings, start=1)],
        )


def _first(connection: Connection, condition: str, *values: str) -> Snapshot | None:
    columns = ", ".join(column.name for column in fields(Snapshot))
    query = f"select {columns} from ledger.source_snapshot where {condition} limit 1"
    row = connection.execute(query, values).fetchone()
    return Snapshot(**row) if row else None
