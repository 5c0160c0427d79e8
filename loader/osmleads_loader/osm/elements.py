"""Objects as libosmium writes them in OPL, one a line. Reading that is quicker than asking pyosmium.

OPL escapes each space, comma and equals sign inside a tag as `%hex%`, so plain text searches are exact.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from osmleads_loader.osm.blocks import UNREADABLE
from osmleads_loader.osm.boundary import Point

OPL_FORMAT = "opl,add_metadata=version,locations_on_ways=true"

Key = tuple[str, int]

_TYPE_OF = {"n": "node", "w": "way", "r": "relation"}
_UNREADABLE = f"%{ord(UNREADABLE):x}%"
_POINT = re.compile(r"x([-\d.]+) ?y([-\d.]+)")


@dataclass(slots=True)
class Element:
    type: str
    id: int
    version: int | None
    is_deleted: bool
    tags: str
    """As in OPL, with a comma before each tag."""
    geometry: str
    extent: float = 0
    """The width and height of its box together, in degrees, once it has been placed."""

    def tag(self, key: str) -> str:
        """Its value as in OPL. Empty if it is missing or unreadable."""
        value = self.tags.partition(f",{key}=")[2].partition(",")[0]
        return "" if value == _UNREADABLE else value

    def readable_tags(self) -> dict[str, str]:
        tags: dict[str, str] = json.loads(self.tags_json())
        return tags if self.is_readable else dict(tag for tag in tags.items() if UNREADABLE not in tag)

    def tags_json(self) -> str:
        if self.tags == ",":
            return "{}"
        text = self.tags[1:].replace("\\", "\\\\").replace('"', '\\"').replace("=", '":"').replace(",", '","')
        parts = text.split("%")
        parts[1::2] = map(_in_json, parts[1::2])
        return '{"' + "".join(parts) + '"}'

    @property
    def is_readable(self) -> bool:
        return "=" + _UNREADABLE not in self.tags and "," + _UNREADABLE not in self.tags

    def points(self) -> list[Point]:
        return [(float(lon), float(lat)) for lon, lat in _POINT.findall(self.geometry)]

    def members(self, *roles: str) -> list[tuple[str, int]]:
        """Those with one of these roles, or all."""
        listed = (one.split("@") for one in self.geometry[1:].rstrip().split(",") if one)
        return [(_TYPE_OF[name[0]], int(name[1:])) for name, role in listed if not roles or role in roles]

    def member_ids(self, kind: str, *roles: str) -> list[int]:
        """Sorted, and each once."""
        return sorted({number for its, number in self.members(*roles) if its == kind})

    def place_amid(self, points: Iterable[Point]) -> Point | None:
        """Notes the extent of a way or relation, and returns its centre."""
        if corners := corners_of(points):
            (west, south), (east, north) = corners
            self.extent = east - west + north - south
        return centre_of(corners)

    def position(self) -> Point | None:
        """Of a node."""
        found = _POINT.match(self.geometry)
        return (float(found[1]), float(found[2])) if found else None


class KeptTags:
    """What a load keeps besides the watched ids.

    An object with one of `keys` needs a name, a brand or one of `other_names`. One with any of `closed_keys`
    does not, as closing often takes the name away. `reach_m` says how far each kind of place is looked for.
    """

    def __init__(
        self,
        keys: Iterable[str],
        closed_keys: Iterable[str],
        other_names: Iterable[str],
        reach_m: Mapping[str, float],
    ) -> None:
        self.keys, self.closed_keys = sorted(keys), sorted(closed_keys)
        self._has_key, self._is_closed = _any_key(self.keys).search, _any_key(self.closed_keys).search
        self.name_keys, self.reach_m = ["name", "brand", *other_names], reach_m
        self._is_named = _any_key(self.name_keys).search

    def wants(self, element: Element) -> bool:
        tags = element.tags
        return bool((self._has_key(tags) and self._is_named(tags)) or self._is_closed(tags))


def parse_element(line: str) -> Element:
    name, version, visibility, tags, geometry = line.split(" ", 4)
    return Element(
        _TYPE_OF[name[0]],
        int(name[1:]),
        int(version[1:]) or None,
        visibility == "dD",
        "," + tags[1:],
        geometry,
    )


def corners_of(points: Iterable[Point]) -> list[Point]:
    """Two opposite corners of the box around the points, if there are any."""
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


def _any_key(keys: Iterable[str]) -> re.Pattern[str]:
    def either_way(unusual: re.Match[str]) -> str:
        return f"(?:{re.escape(unusual[0])}|%0*{ord(unusual[0]):x}%)"

    spellings = [re.sub(r"[^A-Za-z0-9_:]", either_way, key) for key in keys]
    return re.compile(f",(?:{'|'.join(spellings) or '(?!)'})=")


@cache
def _in_json(code: str) -> str:
    return json.dumps(chr(int(code, 16)), ensure_ascii=False)[1:-1]
