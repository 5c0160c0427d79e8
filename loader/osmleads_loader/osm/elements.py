"""Objects as libosmium writes them in OPL, one a line. Reading that is quicker than asking pyosmium.

OPL escapes each space, comma and equals sign inside a tag as `%hex%`, so plain text searches are exact.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from osmleads_loader.osm.blocks import UNREADABLE
from osmleads_loader.osm.boundary import Point

OPL_FORMAT = "opl,add_metadata=version,locations_on_ways=true"
NAME_KEYS = ("name", "brand")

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

    def position(self) -> Point | None:
        """Of a node."""
        found = _POINT.match(self.geometry)
        return (float(found[1]), float(found[2])) if found else None


class KeptTags:
    """What a load keeps besides the watched ids.

    An object with one of `keys` needs a name or a brand. One with any of `closed_keys` does not, as
    closing often takes the name away.
    """

    def __init__(self, keys: Iterable[str], closed_keys: Iterable[str]) -> None:
        self.keys, self.closed_keys = sorted(keys), sorted(closed_keys)
        self._has_key, self._is_closed = _any_key(self.keys).search, _any_key(self.closed_keys).search
        self._is_named = _any_key(NAME_KEYS).search

    def wants(self, element: Element) -> bool:
        tags = element.tags
        return bool((self._is_named(tags) and self._has_key(tags)) or self._is_closed(tags))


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
