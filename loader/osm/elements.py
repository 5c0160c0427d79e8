"""Objects as libosmium writes them in OPL, one a line. Parsing that is quicker than asking pyosmium."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from loader.osm.boundary import Point

OPL_FORMAT = "opl,add_metadata=version,locations_on_ways=true"
LIFECYCLE_PREFIXES = ("disused:", "was:", "abandoned:")

_TYPE_OF = {"n": "node", "w": "way", "r": "relation"}
_POINT = re.compile(r"x([-\d.]+) ?y([-\d.]+)")


@dataclass(frozen=True)
class KeptTags:
    """What a load keeps besides the watched ids."""

    keys: frozenset[str]
    """Objects with one of these keys, and a name or a brand."""
    closed_keys: frozenset[str]
    """Objects with one of these keys, named or not: closing often takes the name away."""

    def wants(self, tags: Mapping[str, str]) -> bool:
        is_named = "name" in tags or "brand" in tags
        return (is_named and not self.keys.isdisjoint(tags)) or not self.closed_keys.isdisjoint(tags)


@dataclass(slots=True)
class Element:
    type: str
    id: int
    version: int | None
    is_deleted: bool
    tags: dict[str, str]
    geometry: str

    def corners(self) -> list[Point]:
        """Two opposite corners of the box around a node or a way; none if no position is known."""
        return corners_of((float(lon), float(lat)) for lon, lat in _POINT.findall(self.geometry))

    def members(self) -> list[tuple[str, int]]:
        listed = self.geometry[1:].rstrip()
        return [(_TYPE_OF[one[0]], int(one[1 : one.index("@")])) for one in listed.split(",") if one]

    def centre(self) -> Point | None:
        if self.type == "node" and (found := _POINT.match(self.geometry)):
            return float(found[1]), float(found[2])
        return centre_of(self.corners())


def parse_element(line: str) -> Element:
    name, version, visibility, tags, geometry = line.split(" ", 4)
    words = tags[1:].replace("=", ",").split(",") if len(tags) > 1 else []
    if "%" in tags:
        words = [_unescape(word) if "%" in word else word for word in words]
    return Element(
        _TYPE_OF[name[0]],
        int(name[1:]),
        int(version[1:]) or None,
        visibility == "dD",
        dict(zip(words[::2], words[1::2], strict=True)),
        geometry,
    )


def corners_of(points: Iterable[Point]) -> list[Point]:
    axes = list(zip(*points, strict=True))
    return [(min(axes[0]), min(axes[1])), (max(axes[0]), max(axes[1]))] if axes else []


def centre_of(corners: list[Point]) -> Point | None:
    if not corners:
        return None
    (west, south), (east, north) = corners
    lon = (west + east) / 2
    if east - west > 180:
        # Nothing but an object across the antimeridian is that wide.
        lon = lon - 180 if lon > 0 else lon + 180
    return round(lon, 7), round((south + north) / 2, 7)


def _unescape(word: str) -> str:
    parts = word.split("%")
    parts[1::2] = map(_character, parts[1::2])
    return "".join(parts)


@cache
def _character(code: str) -> str:
    return chr(int(code, 16))
