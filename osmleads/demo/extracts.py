"""Writes small but real extracts and boundary files, for the demo and for tests."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import osmium
from osmium.osm import mutable

Ring = Sequence[tuple[float, float]]

# Members and filler take ids that OpenStreetMap has not reached.
_FIRST_SPARE_ID = 50_000_000_000
_DEGREES_A_SIZE = 0.0001


@dataclass(frozen=True)
class OsmObject:
    """`type` is node, way or relation. A way or a relation becomes a small building around its position.

    A relation with `parts`, each (longitude, latitude), has one such building at each of them instead.
    One with `members`, each (type letter, id, role), has those and no building.
    """

    type: str
    id: int
    tags: Mapping[str, str]
    lat: float
    lon: float
    version: int = 1
    parts: Ring = ()
    size: float = 0.5
    """Half a building's side, in 1/10,000 degrees."""
    members: Sequence[tuple[str, int, str]] = ()


def write_extract(
    path: Path | str,
    objects: Iterable[OsmObject],
    time: datetime | str | None,
    box: tuple[float, float, float, float] | None = None,
    filler: int = 1000,
) -> Path:
    """The format follows the name. `box` is (west, south, east, north); a time without zone is UTC.

    `filler` untagged nodes, with some ways and relations, stand for the rest of the map.
    """
    contents = _Contents()
    objects = list(objects)
    for item in objects:
        contents.add(item)
    if box:
        contents.fill(filler, (box[1] + box[3]) / 2, (box[0] + box[2]) / 2)
    else:
        contents.fill(filler, *((objects[0].lat, objects[0].lon) if objects else (0, 0)))
    with osmium.SimpleWriter(str(path), header=_header(time, box), overwrite=True) as writer:
        for kind in (contents.nodes, contents.ways, contents.relations):
            for _, element in sorted(kind.items()):
                writer.add(element)
    return Path(path)


def write_poly(path: Path | str, rings: Iterable[Ring], holes: Iterable[Ring] = ()) -> Path:
    """Points are (longitude, latitude), as in the file."""
    lines = ["region"]
    marked = [("", ring) for ring in rings] + [("!", ring) for ring in holes]
    for number, (mark, ring) in enumerate(marked, start=1):
        closed = ring if ring[0] == ring[-1] else [*ring, ring[0]]
        lines += [f"{mark}{number}", *(f"   {lon:.9E}   {lat:.9E}" for lon, lat in closed), "END"]
    Path(path).write_text("\n".join([*lines, "END", ""]), encoding="ascii")
    return Path(path)


def _header(time: datetime | str | None, box: tuple[float, float, float, float] | None) -> osmium.io.Header:
    header = osmium.io.Header()
    if time is not None:
        moment = datetime.fromisoformat(time) if isinstance(time, str) else time
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
        header.set("osmosis_replication_timestamp", f"{moment:%Y-%m-%dT%H:%M:%SZ}")
    if box:
        header.add_box(osmium.osm.Box(*box))
    return header


class _Contents:
    def __init__(self) -> None:
        self.nodes: dict[int, mutable.Node] = {}
        self.ways: dict[int, mutable.Way] = {}
        self.relations: dict[int, mutable.Relation] = {}
        self._spare_ids = itertools.count(_FIRST_SPARE_ID)

    def add(self, item: OsmObject) -> int:
        tags = dict(item.tags)
        if item.type == "node":
            self.nodes[item.id] = mutable.Node(
                id=item.id, version=item.version, tags=tags, location=(item.lon, item.lat)
            )
        elif item.type == "way":
            half = item.size * _DEGREES_A_SIZE
            corners = [
                self._spare("node", item.lat + north * half, item.lon + east * half)
                for north, east in ((-1, -1), (-1, 1), (1, 1), (1, -1))
            ]
            self.ways[item.id] = mutable.Way(
                id=item.id, version=item.version, tags=tags, nodes=[*corners, corners[0]]
            )
        elif item.type == "relation":
            members = [(kind, number, role) for kind, number, role in item.members] or [
                ("w", self._spare("way", lat, lon, item.size), "outer")
                for lon, lat in item.parts or [(item.lon, item.lat)]
            ]
            self.relations[item.id] = mutable.Relation(
                id=item.id, version=item.version, tags=tags, members=members
            )
        else:
            raise ValueError(f"An object is a node, a way or a relation, not {item.type}.")
        return item.id

    def fill(self, nodes: int, lat: float, lon: float) -> None:
        for kind, number in (("node", nodes), ("way", -(-nodes // 100)), ("relation", -(-nodes // 500))):
            for _ in range(number):
                self._spare(kind, lat, lon)

    def _spare(self, kind: str, lat: float, lon: float, size: float = OsmObject.size) -> int:
        return self.add(OsmObject(kind, next(self._spare_ids), {}, lat, lon, size=size))
