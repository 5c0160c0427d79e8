"""Deletions of watched objects, from a change file of the whole planet."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import osmium
from tqdm import tqdm

from osmleads_core.sidecar.connection import Connection
from osmleads_core.sidecar.errors import Refused
from osmleads_loader.osm.files import BadFile, OsmFile, damage_reported, digest_of, inspect_file
from osmleads_loader.osm.validation import is_in_the_future
from osmleads_loader.osm.watch import read_watched

_WHY_PLANET = "a regional one also deletes what only moved out of its region"
# Geofabrik keeps a region's change files in <region>-updates/000/001/234.osc.gz.
_REGIONAL_PATH = re.compile(r"-updates/\d{3}/\d{3}/\d{3}\.osc")
_REGIONAL_URL = re.compile(r"geofabrik|-updates\b", re.IGNORECASE)


@dataclass(frozen=True)
class ChangesResult:
    changes: int
    watched_deletions: int
    recorded: int


@dataclass(frozen=True, order=True)
class _Change:
    version: int
    time: datetime
    is_deletion: bool


def load_changes(connection: Connection, path: Path, *, is_planet: bool) -> ChangesResult:
    if not is_planet:
        raise Refused(
            f"Only a change file of the whole planet proves a deletion: {_WHY_PLANET}. Nothing was recorded; "
            f"if {path.name} is the planet's, say so with --planet."
        )
    file = inspect_file(path)
    if not file.is_change_file:
        raise BadFile(path, "is no change file", "give an .osc or .osc.gz file, or load it with `load osm`")
    if sign := _sign_of_a_region(file):
        raise Refused(
            f"{path.name} is a regional change file ({sign}), and {_WHY_PLANET}. Nothing was recorded; "
            "load a change file of the whole planet."
        )
    changes, latest = _latest_changes(connection, file)
    deletions = {key: change for key, change in latest.items() if change.is_deletion}
    if any(change.time.timestamp() == 0 or is_in_the_future(change.time) for change in deletions.values()):
        raise BadFile(path, "has a deletion without a time, or in the future", "load the planet's own file")
    source = (path.absolute().as_uri(), digest_of(path, "sha256"))
    with connection.transaction(), connection.cursor() as cursor:
        cursor.executemany(
            """
            insert into ledger.osm_deletion
            (osm_type, osm_id, deleted_at, osm_version, source_url, file_sha256)
            values (%s, %s, %s, %s, %s, %s)
            on conflict do nothing
            """,
            [
                (*key, change.time, change.version or None, *source)
                for key, change in sorted(deletions.items())
            ],
        )
        return ChangesResult(changes, len(deletions), max(cursor.rowcount, 0))


def _sign_of_a_region(file: OsmFile) -> str | None:
    if file.box and file.box.east - file.box.west < 359:
        return "its header has a box"
    if _REGIONAL_URL.search(file.replication_url) or _REGIONAL_PATH.search(file.path.absolute().as_posix()):
        return "it comes from a region's updates"
    return None


def _latest_changes(connection: Connection, file: OsmFile) -> tuple[int, dict[tuple[str, int], _Change]]:
    """A deletion that the same file takes back is none."""
    watched = {kind[0]: (kind, ids) for kind, ids in read_watched(connection).ids.items()}
    latest: dict[tuple[str, int], _Change] = {}
    changes = 0
    with damage_reported(file.path):
        objects = osmium.FileProcessor(file.for_osmium(), osmium.osm.OBJECT)
        for item in tqdm(objects, desc="Reading", unit=" changes", leave=False, disable=None):
            changes += 1
            kind, ids = watched[item.type_str()]
            place = ids.searchsorted(item.id)
            if isinstance(item, osmium.osm.OSMObject) and place < len(ids) and ids[place] == item.id:
                change = _Change(item.version, item.timestamp, item.deleted)
                latest[kind, item.id] = max(change, latest.get((kind, item.id), change))
    return changes, latest
