"""Turns a region's `area` setting into the polygon that its plan reads, or refuses the plan."""

import logging
import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import shapely

from osmleads.config.saved_text import read_saved_text
from osmleads.config.workspace import Workspace
from osmleads_core.sidecar.connection import Connection
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_loader.osm import areas, snapshots
from osmleads_loader.osm.files import digest_of

MAX_BYTES = 100_000_000

_RELATION = re.compile(r"(?:https?://(?:www\.)?openstreetmap\.org/)?relation/([0-9]{1,14})(?:#.*)?", re.I)

log = logging.getLogger("osmleads")


def area_relation(workspace: Workspace, region: str) -> int | None:
    named = _RELATION.fullmatch(workspace.region(region).area or "")
    return int(named[1]) if named else None


def publish_area(workspace: Workspace, connection: Connection, region: str) -> None:
    """Needs the region's lock. It is no part of `publish_settings`, which any command runs, also during a build."""
    relation = area_relation(workspace, region)
    polygon = area_file(workspace, region) if relation is None else _of_relation(connection, region, relation)
    areas.store_edges(connection, region, polygon)


def extract_to_read_again(workspace: Workspace, connection: Connection, region: str) -> Path | None:
    """The file of the region's newest snapshot, if it is still the same and was never searched for the area."""
    relation, newest = area_relation(workspace, region), snapshots.newest(connection, region)
    if relation is None or newest is None or areas.stored_outline(connection, newest.id, relation):
        return None
    [loaded] = connection.execute(
        "select source_url, file_sha256 from ledger.source_snapshot where id = %s", [newest.id]
    )
    url = urlsplit(loaded["source_url"])
    path = Path(unquote(url.path, errors="surrogateescape"))
    is_there = url.scheme == "file" and path.is_file() and os.access(path, os.R_OK)
    return path if is_there and digest_of(path, "sha256") == loaded["file_sha256"] else None


def area_file(workspace: Workspace, region: str) -> shapely.Geometry | None:
    """None unless the region's area is a file."""
    setting = workspace.region(region).area
    if not setting or area_relation(workspace, region) is not None:
        return None
    path = workspace.folder / Path(setting).expanduser()
    try:
        return areas.parse_area(read_saved_text(path, f"the area of {region}", MAX_BYTES))
    except ValueError as error:
        fault = f"{path} (the area of {region}) cannot be used: {error}."
    except WrongCall as error:
        fault = str(error)
    raise WrongCall(f"{fault} Nothing was planned. An area is a .poly file, a GeoJSON file or relation/ID.")


def _of_relation(connection: Connection, region: str, relation: int) -> shapely.Geometry:
    newest = snapshots.newest(connection, region)
    outline = areas.stored_outline(connection, newest.id, relation) if newest else None
    if newest is None or outline is None:
        raise Refused(
            f"The last load of {region} did not look for its area, relation/{relation}, so nothing was "
            f"planned; run `osmleads load osm {region}` again (the same file will do)."
        )
    if outline.polygon:
        return outline.polygon
    area = f"the area of {region}, relation/{relation}"
    fault = f"In the extract of {newest.data_time:%Y-%m-%d}, {area}, {outline.fault}."
    if recent := areas.recent_polygon(connection, region, relation, newest.data_time):
        log.warning("%s Its outline of %s is used instead.", fault, f"{recent[1]:%Y-%m-%d}")
        return recent[0]
    raise Refused(
        f"{fault} Nothing was planned; name another relation or a polygon file, or load an extract that holds "
        "all of it."
    )
