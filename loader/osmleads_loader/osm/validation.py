"""Whether a file can stand for its region: of the right kind, time and place, and whole."""

import logging
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta

from osmleads_core.sidecar.connection import Connection
from osmleads_core.sidecar.errors import Refused
from osmleads_loader.osm.boundary import Boundary, Box
from osmleads_loader.osm.countries import CountriesSeen
from osmleads_loader.osm.files import BadFile, OsmFile, change_file, history_file
from osmleads_loader.osm.snapshots import Snapshot

log = logging.getLogger("osmleads")

_CLOCK_SKEW = timedelta(days=1)
_OBJECTS_IN_A_BLOCK = 8000
# Fewer objects than this prove nothing about where a file belongs.
_MANY = 50
_MANY_ADDRESSES = 10


def check_kind(file: OsmFile) -> None:
    if file.is_change_file:
        raise change_file(file.path)
    if file.has_history:
        raise history_file(file.path)


def is_in_the_future(time: datetime) -> bool:
    return time > datetime.now(UTC) + _CLOCK_SKEW


def data_time(file: OsmFile, as_of: datetime | None) -> datetime:
    time = file.data_time or as_of
    if time is None:
        raise Refused(
            f"{file.path.name} does not say when its data was taken; give that time with --as-of, "
            "such as --as-of 2026-01-31."
        )
    if as_of and as_of != time:
        log.warning(f"The header of {file.path.name} says {time:%Y-%m-%d %H:%M} UTC, so --as-of is not used.")
    if is_in_the_future(time):
        raise Refused(
            f"The data of {file.path.name} is dated {time:%Y-%m-%d}, which is in the future; "
            f"check {'the file' if file.data_time else '--as-of'} and this machine's clock."
        )
    return time


def check_correction(file: OsmFile, region: str, same: Snapshot | None) -> None:
    if file.data_time:
        raise Refused(
            f"The header of {file.path.name} says {file.data_time:%Y-%m-%d %H:%M} UTC, and a header's time "
            "cannot be corrected; leave out --correct-date."
        )
    if same is None:
        raise Refused(
            f"{file.path.name} is no complete snapshot of {region}, so it has no date to correct; give the "
            "very file that was loaded, or leave out --correct-date."
        )


def check_countries(seen: CountriesSeen, region: str, countries: Sequence[str]) -> list[str]:
    """Raises if the extract contradicts the settings. Returns warnings."""
    if contradiction := seen.contradiction(region, countries):
        raise Refused(contradiction)
    return [
        f"{seen.shares[country]:.0%} of this extract lies in {country}. Add it to the countries of {region}, "
        "or its existing leads are compared only in part, and may be created again."
        for country in (seen.left_out(countries) if countries else [])
    ]


def check_region(
    connection: Connection,
    file: OsmFile,
    region: str,
    countries: Sequence[str],
    polygon: Boundary | None,
    last: Snapshot | None,
) -> None:
    """Reads the temporary table `found`."""
    remedy = f"load the extract of {region}, or give this one a region of its own"
    place = file.box or _extent(connection, "found")
    if place and polygon and not place.overlaps(polygon.box):
        raise BadFile(
            file.path,
            f"is another region's file: it lies around {place}, and the polygon around {polygon.box}",
            f"give the extract and the polygon of {region}",
        )
    if last is None:
        if foreign := _foreign_country(connection, countries):
            raise BadFile(
                file.path,
                f"is another region's file: its addresses are in {foreign}, none in {', '.join(countries)}",
                f"load the extract of {region}, or correct its countries in the settings",
            )
        return
    known, shared, strangers = _overlap(connection, region)
    if not shared and place:
        box = last.extract_metadata_json.get("bbox")
        home = Box(**box) if box else _extent(connection, "raw.osm_object where region_id = %s", region)
        # A few objects outline no region, so without two boxes only a wide gap counts.
        if home and not place.overlaps(home if box and file.box else _widened(home)):
            fault = f"is another region's file: it lies around {place}, and {region} around {home}"
            raise BadFile(file.path, fault, remedy)
    # A neighbour's box overlaps, and its file shares the objects along the border.
    if min(known, strangers) >= _MANY and shared * 10 < min(known, shared + strangers):
        fault = f"is another region's file: it holds {shared:,} of the {known:,} objects known in {region}"
        raise BadFile(file.path, fault, remedy)


def shortfall(file: OsmFile, counts: Mapping[str, int], last: Snapshot | None, is_older: bool) -> str | None:
    """Why the file is partial, in words that follow its name."""
    if last is None:
        # Nodes come first, so a cut between two blocks leaves whole blocks of them and no ways.
        # A file of chosen places may have none either, but names no replication server.
        should_have_ways = file.replication_url or counts["node"] % _OBJECTS_IN_A_BLOCK == 0
        return "has no ways" if file.is_pbf and should_have_ways and not counts["way"] else None
    before = last.counts
    if lacking := [f"{kind}s" for kind in counts if before.get(kind) and not counts[kind]]:
        return f"has no {' and no '.join(lacking)}, though snapshot {last.id} had some"
    if is_older:
        # The map grows, so an older file is smaller by nature.
        return None
    compared = [("objects", sum(counts.values()), sum(before.values()))]
    # A cut between the last blocks loses many relations, yet few objects.
    if before.get("relation", 0) > _OBJECTS_IN_A_BLOCK:
        compared.append(("relations", counts["relation"], before["relation"]))
    for noun, has, had in compared:
        if has * 10 <= had * 9:
            return f"has {has:,} {noun}, {1 - has / had:.0%} fewer than the {had:,} of snapshot {last.id}"
    return None


def _overlap(connection: Connection, region: str) -> tuple[int, int, int]:
    [row] = connection.execute(
        """
        select
            count(known.osm_id) as known,
            count(*) filter (where known.osm_id = found.osm_id) as shared,
            count(*) filter (where known.osm_id is null) as strangers
        from (
            select osm_type, osm_id from raw.osm_object where region_id = %s and last_seen_at is null
        ) as known
        full join found on known.osm_id = found.osm_id and known.osm_type = found.osm_type
        """,
        [region],
    )
    return row["known"], row["shared"], row["strangers"]


def _extent(connection: Connection, objects: str, *values: str) -> Box | None:
    [row] = connection.execute(
        f"select min(lat) as south, min(lon) as west, max(lat) as north, max(lon) as east from {objects}",
        values,
    )
    return None if row["south"] is None else Box(**row)


def _widened(box: Box) -> Box:
    return Box(south=box.south - 1, west=box.west - 1, north=box.north + 1, east=box.east + 1)


def _foreign_country(connection: Connection, countries: Sequence[str]) -> str | None:
    rows = connection.execute(
        """
        select upper(tags ->> 'addr:country') as country, count(*) as addresses
        from found
        where tags ->> 'addr:country' ~ '^[A-Za-z]{2}$'
        group by 1
        order by 2 desc, 1
        """
    ).fetchall()
    if not countries or not rows or any(row["country"] in countries for row in rows):
        return None
    return str(rows[0]["country"]) if rows[0]["addresses"] >= _MANY_ADDRESSES else None
