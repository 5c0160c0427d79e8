"""Brings the temporary tables `found` and `surrounded`, a file's kept objects, into the history of sightings."""

import hashlib
import itertools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.locks import watch_lock
from osmleads_loader.osm.boundary import Point
from osmleads_loader.osm.elements import Element, Key
from osmleads_loader.osm.snapshots import Snapshot

_ROWS_AT_ONCE = 500
_NULL = r"\N"
_COLUMNS = "osm_type, osm_id, osm_version, tags, lat, lon"
_SPAN_COLUMNS = "osm_type, osm_id, osm_version, tags_hash, lat, lon, surroundings_hash"
_SNAPSHOTS_UP_TO = "select id from ledger.source_snapshot where region_id = %s and data_time <= %s"
_LISTED = "unnest(%(types)s::text[], %(ids)s::bigint[]) as listed (osm_type, osm_id)"
_SAME_OBJECT = "span.osm_id = found.osm_id and span.osm_type = found.osm_type"
_SAME_POSITION = "span.lat is not distinct from found.lat and span.lon is not distinct from found.lon"
_SURROUNDED = "found left join surrounded using (osm_type, osm_id)"


@contextmanager
def merging(connection: Connection) -> Iterator[None]:
    """The one transaction in which a load changes data."""
    with watch_lock(connection), connection.transaction():
        # A table that was last seen empty invites a nested loop over the rows being added to it.
        connection.execute("set local enable_nestloop = off")
        yield
        # Not the tags: their statistics take long and serve no query.
        connection.execute(
            """
            analyze raw.osm_span (region_id, osm_type, osm_id, first_seen_at, last_seen_at, tags_hash);
            analyze ledger.osm_tags (tags_hash);
            analyze raw.osm_surroundings (surroundings_hash);
            analyze raw.osm_watch;
            analyze raw.osm_position (lat, lon)
            """
        )


def fill_found(connection: Connection, objects: Iterable[tuple[Element, Point | None]]) -> int:
    _create_found(connection)
    kept = _copy(connection, f"found ({_COLUMNS})", itertools.starmap(_copy_row, objects))
    connection.execute("analyze found (osm_type, osm_id, tags_hash)")
    return kept


def fill_surrounded(connection: Connection, surroundings: Iterable[tuple[Key, str]]) -> None:
    """Neighbours have the same text, and only the first of them brings it along."""
    sent = set()

    def row(key: Key, text: str) -> str:
        digest = hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
        text = _NULL if digest in sent else text.replace("\\", "\\\\")
        sent.add(digest)
        return f"{key[0]}\t{key[1]}\t{digest}\t{text}\n"

    _copy(connection, "surrounded", itertools.starmap(row, surroundings))
    connection.execute("analyze surrounded (osm_type, osm_id, surroundings_hash)")


def add_unreadable(connection: Connection, region: str, objects: list[tuple[str, int]]) -> None:
    """They are in the file, so they are found as they were last read, if they ever were."""
    connection.execute(
        f"""
        with last_read as (
            select distinct on (osm_id, osm_type) {_COLUMNS}, surroundings_hash
            from raw.osm_object
            inner join {_LISTED} using (osm_type, osm_id)
            order by osm_id, osm_type, last_seen_at desc nulls first, region_id <> %(region)s, first_seen_at desc
        ),
        added as (insert into found select {_COLUMNS} from last_read)
        insert into surrounded
        select osm_type, osm_id, surroundings_hash, surroundings::text
        from last_read
        inner join raw.osm_surroundings using (surroundings_hash)
        """,
        {"region": region, **_listed(objects)},
    )


def note_unreadable(
    connection: Connection, snapshot_id: str, time: datetime, objects: list[tuple[str, int]]
) -> None:
    """One that was never read has no span. If another file gives it one, this file must not count against it."""
    connection.execute(
        f"""
        insert into raw.osm_late_sighting (osm_type, osm_id, snapshot_id, seen_at)
        select osm_type, osm_id, %(snapshot)s, %(time)s
        from (select * from {_LISTED} except select osm_type, osm_id from found) as never_read
        on conflict do nothing
        """,
        {"snapshot": snapshot_id, "time": time, **_listed(objects)},
    )


def note_all_found(connection: Connection, snapshot_id: str, time: datetime) -> None:
    """The file may be as late as this, so no wait for one of its objects may begin earlier."""
    connection.execute(
        """
        insert into raw.osm_late_sighting (osm_type, osm_id, snapshot_id, seen_at)
        select osm_type, osm_id, %s, %s from found
        on conflict (osm_id, osm_type, snapshot_id) do update set seen_at = excluded.seen_at
        where osm_late_sighting.seen_at < excluded.seen_at
        """,
        [snapshot_id, time],
    )


def fill_found_from_stage(connection: Connection, region: str, snapshot_id: str) -> None:
    """A file that was cut short may lack every boundary, so it blanks the surroundings of no open span."""
    _create_found(connection)
    connection.execute(
        f"insert into found select {_COLUMNS} from raw.osm_staged where snapshot_id = %s", [snapshot_id]
    )
    connection.execute(
        f"""
        insert into surrounded
        select found.osm_type, found.osm_id, coalesce(found.surroundings_hash, span.surroundings_hash)
        from raw.osm_staged as found
        left join raw.osm_span as span
            on {_SAME_OBJECT} and {_SAME_POSITION} and span.region_id = %s and span.last_seen_at is null
        where found.snapshot_id = %s
        """,
        [region, snapshot_id],
    )
    connection.execute("analyze found (osm_type, osm_id, tags_hash), surrounded")


def close_spans(connection: Connection, previous: Snapshot) -> None:
    """What has changed or gone was last seen so in the previous snapshot."""
    connection.execute(
        f"""
        update raw.osm_span as span
        set last_seen_at = %s, last_snapshot_id = %s
        where span.region_id = %s and span.last_seen_at is null and not exists (
            select from found
            where {_SAME_OBJECT} and span.tags_hash = found.tags_hash and {_SAME_POSITION}
        )
        """,
        [previous.data_time, previous.id, previous.region_id],
    )


def open_spans(connection: Connection, region: str, snapshot_id: str, time: datetime) -> None:
    """Surroundings are no part of an object's history, so a span that stays open takes the new ones."""
    connection.execute(
        f"""
        update raw.osm_span as span
        set surroundings_hash = found.surroundings_hash
        from (select osm_type, osm_id, lat, lon, surroundings_hash from {_SURROUNDED}) as found
        where {_SAME_OBJECT} and {_SAME_POSITION} and span.region_id = %s and span.last_seen_at is null
            and span.surroundings_hash is distinct from found.surroundings_hash
        """,
        [region],
    )
    _add_spans(connection, region, snapshot_id, time, is_open=True)
    _store_surroundings(connection)


def add_first_sightings(connection: Connection, region: str, snapshot_id: str, time: datetime) -> int:
    """From an older file, for objects that the region never saw."""
    added = _add_spans(connection, region, snapshot_id, time, is_open=False)
    _store_surroundings(connection, among="raw.osm_span")
    return added


def _store_surroundings(connection: Connection, among: str | None = None) -> None:
    """Only under the watch lock, like tags. Those that are stored already are not even parsed."""
    connection.execute(
        f"""
        insert into raw.osm_surroundings
        select surroundings_hash, surroundings::jsonb
        from surrounded
        where surroundings is not null
            {f"and surroundings_hash in (select surroundings_hash from {among})" if among else ""}
            and not exists (
                select from raw.osm_surroundings as stored
                where stored.surroundings_hash = surrounded.surroundings_hash
            )
        on conflict do nothing
        """
    )


def _add_spans(
    connection: Connection, region: str, snapshot_id: str, time: datetime, *, is_open: bool
) -> int:
    """Only under the watch lock, so two loads never wait for each other's tags and `prune` removes none meanwhile."""
    query = f"""
        with added as (
            insert into raw.osm_span
            (region_id, first_seen_at, first_snapshot_id, last_seen_at, last_snapshot_id, {_SPAN_COLUMNS})
            select
                %(region)s, %(time)s, %(snapshot)s,
                {"null, null" if is_open else "%(time)s, %(snapshot)s"}, {_SPAN_COLUMNS}
            from {_SURROUNDED}
            where not exists (
                select from raw.osm_span as span
                where {_SAME_OBJECT} and span.region_id = %(region)s
                    {"and span.last_seen_at is null" if is_open else ""}
            )
            returning tags_hash
        ),
        stored as (
            insert into ledger.osm_tags
            select tags_hash, tags from found where tags_hash in (select tags_hash from added)
            on conflict do nothing
        )
        select count(*) from added
    """
    return int(scalar(connection, query, {"region": region, "time": time, "snapshot": snapshot_id}))


def carry_on(connection: Connection, old: Snapshot, region: str) -> int:
    """Gives a region the last sighting of each object that only its predecessor saw. `old` is that one's newest."""
    return connection.execute(
        f"""
        insert into raw.osm_span
        (region_id, first_seen_at, first_snapshot_id, last_seen_at, last_snapshot_id, {_SPAN_COLUMNS})
        select distinct on (osm_id, osm_type)
            %(region)s, first_seen_at, first_snapshot_id,
            coalesce(last_seen_at, %(time)s), coalesce(last_snapshot_id, %(snapshot)s), {_SPAN_COLUMNS}
        from raw.osm_span as found
        where found.region_id = %(old)s and not exists (
            select from raw.osm_span as span where {_SAME_OBJECT} and span.region_id = %(region)s
        )
        order by osm_id, osm_type, first_seen_at desc
        """,
        {"region": region, "old": old.region_id, "time": old.data_time, "snapshot": old.id},
    ).rowcount


def add_late_sightings(connection: Connection, region: str, snapshot_id: str, time: datetime) -> None:
    shown = "select osm_type, osm_id, %(snapshot)s::text as snapshot_id, %(time)s as seen_at from found"
    _add_late_sightings(connection, shown, {"region": region, "time": time, "snapshot": snapshot_id})


def stage(connection: Connection, region: str, snapshot_id: str, time: datetime) -> None:
    """Of an earlier partial snapshot only what this one lacks stays, as a sighting."""
    connection.execute(
        f"""
        delete from raw.osm_staged as span using found
        where {_SAME_OBJECT} and span.snapshot_id in ({_SNAPSHOTS_UP_TO})
        """,
        [region, time],
    )
    connection.execute(
        f"""
        insert into raw.osm_staged (snapshot_id, {_COLUMNS}, surroundings_hash)
        select %s, {_COLUMNS}, surroundings_hash from {_SURROUNDED}
        """,
        [snapshot_id],
    )
    _store_surroundings(connection)


def settle_staged(connection: Connection, region: str, time: datetime) -> None:
    """After a complete snapshot: an object that it lacks may have been seen last in a partial one."""
    shown = """
        select staged.osm_type, staged.osm_id, staged.snapshot_id, snapshot.data_time as seen_at
        from raw.osm_staged as staged
        inner join ledger.source_snapshot as snapshot on staged.snapshot_id = snapshot.id
        where snapshot.region_id = %(region)s
    """
    _add_late_sightings(connection, shown, {"region": region})
    connection.execute(
        f"delete from raw.osm_staged where snapshot_id in ({_SNAPSHOTS_UP_TO})", [region, time]
    )


def _add_late_sightings(connection: Connection, shown: str, values: dict[str, object]) -> None:
    """Absent objects that were shown after their last sighting: here, or anywhere if never seen here."""
    connection.execute(
        f"""
        insert into raw.osm_late_sighting (osm_type, osm_id, snapshot_id, seen_at)
        select found.osm_type, found.osm_id, found.snapshot_id, found.seen_at
        from ({shown}) as found
        inner join raw.osm_span as span on {_SAME_OBJECT}
        group by found.osm_type, found.osm_id, found.snapshot_id, found.seen_at
        having found.seen_at > coalesce(
            max(coalesce(span.last_seen_at, 'infinity')) filter (where span.region_id = %(region)s),
            max(coalesce(span.last_seen_at, 'infinity'))
        )
        on conflict do nothing
        """,
        values,
    )


def _listed(objects: list[tuple[str, int]]) -> dict[str, object]:
    return {"types": [kind for kind, _ in objects], "ids": [number for _, number in objects]}


def _copy(connection: Connection, target: str, rows: Iterator[str]) -> int:
    count = 0
    with connection.cursor() as cursor, cursor.copy(f"copy {target} from stdin") as copy:
        while some := list(itertools.islice(rows, _ROWS_AT_ONCE)):
            copy.write("".join(some))
            count += len(some)
    return count


def _copy_row(element: Element, centre: Point | None) -> str:
    """JSON has no raw tab or line end, so only its backslashes need COPY's escape."""
    tags = element.tags_json().replace("\\", "\\\\")
    lon, lat = centre or (_NULL, _NULL)
    return f"{element.type}\t{element.id}\t{element.version or _NULL}\t{tags}\t{lat}\t{lon}\n"


def _create_found(connection: Connection) -> None:
    connection.execute(
        """
        drop table if exists pg_temp.found, pg_temp.surrounded;
        create temporary table found (
            osm_type text, osm_id bigint, osm_version bigint, tags jsonb, lat float8, lon float8,
            tags_hash uuid generated always as (md5(tags::text)::uuid) stored
        );
        create temporary table surrounded (osm_type text, osm_id bigint, surroundings_hash uuid, surroundings text)
        """
    )
