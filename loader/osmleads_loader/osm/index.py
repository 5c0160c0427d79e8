"""Geofabrik's index: where each extract lies, and which extracts are the countries of a continent."""

import difflib
import json
import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from osmleads_core.sidecar.errors import Failed, WrongCall
from osmleads_loader.osm.areas import parse_area
from osmleads_loader.osm.transfer import NotThere, Server

_FILE = "index-v1.json"
_LATEST = "-latest.osm.pbf"
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError)
# Outlines are buffers, and two of one place differ by some sea.
_COVERED_FROM = 0.9


@dataclass(frozen=True)
class Listing:
    path: str
    countries: list[str]

    def extract(self, day: date | None) -> str:
        return f"{self.path}-{day:%y%m%d}.osm.pbf" if day else self.path + _LATEST


@dataclass(frozen=True)
class Entry:
    id: str
    path: str
    parent: str | None
    codes: list[str]
    """Of countries. They are often wrong."""
    subdivisions: list[str]
    geometry: dict[str, Any] | None

    @property
    def is_continent(self) -> bool:
        """Russia has no parent either, but it has a code."""
        return not (self.parent or self.codes)


class Index:
    def __init__(self, server: Server) -> None:
        self.server = server

    @property
    def entries(self) -> dict[str, Entry]:
        if isinstance(self._read, Failed):
            raise self._read
        return self._read

    @cached_property
    def _read(self) -> dict[str, Entry] | Failed:
        """A failure is kept too, or fifty regions would each wait for a server that is down."""
        try:
            features = json.loads(self.server.text(_FILE))["features"]
            listed = [self._entry(each) for each in features if "pbf" in each["properties"].get("urls", {})]
        except NotThere:
            # A mirror need not have the index.
            return {}
        except Failed as error:
            return error
        except _MALFORMED:
            return self._no_index()
        return {entry.id: entry for entry in listed}

    def _no_index(self) -> Failed:
        return Failed(
            f"{self.server.url}/{_FILE} is not Geofabrik's index; check [geofabrik] base_url, or try later."
        )

    def find(self, name: str) -> Entry:
        """`name` is an id, such as `monaco`, or a path, such as `europe/monaco`. A path need not be listed."""
        name = _cleaned(name)
        if entry := self.entries.get(name) or next(
            (e for e in self.entries.values() if e.path == name), None
        ):
            return entry
        if "/" in name or not self.entries:
            return Entry(name.rpartition("/")[2], name, "unlisted", [], [], None)
        close = "".join(f' (perhaps "{id_}")' for id_ in difflib.get_close_matches(name, self.entries, n=1))
        raise WrongCall(f"{self.server.url}/{_FILE} lists no region {name}{close}; correct that id.")

    def look_up(self, name: str, countries: list[str]) -> Listing:
        name = _cleaned(name)
        # The ids of the states of the USA look like paths, but are none.
        if countries and "/" in name and not name.startswith("us/"):
            return Listing(name, countries)
        entry = self.find(name)
        return Listing(entry.path, countries or self.countries_of(entry))

    def countries_of(self, entry: Entry) -> list[str]:
        """A part of a country has no code of its own, or that of a subdivision (US-CA)."""
        ancestry = [entry]
        while not (codes := ancestry[-1].codes or ancestry[-1].subdivisions):
            parent = self.entries.get(ancestry[-1].parent or "")
            if parent is None or parent in ancestry:
                return []
            ancestry.append(parent)
        return sorted({code[:2].upper() for code in codes})

    def parts(self, entry: Entry) -> tuple[list[Entry], list[Entry]]:
        """A continent's countries, and its other extracts, such as `alps`, which repeat them."""
        children = [each for each in self.entries.values() if each.parent == entry.id]
        if not (entry.is_continent and children):
            return [entry], []
        outlines = {child.id: self._outline(child) for child in children}
        with_codes = sorted(
            (c for c in children if c.codes), key=lambda c: (len(c.codes), -outlines[c.id].area)
        )
        without = sorted((c for c in children if not c.codes), key=lambda c: outlines[c.id].area)
        kept: list[Entry] = []
        # In this order each comes after all that it could repeat.
        for child in with_codes + without:
            if not _repeats(child, kept, outlines):
                kept.append(child)
        return [child for child in children if child in kept], [c for c in children if c not in kept]

    def _outline(self, entry: Entry) -> BaseGeometry:
        if entry.geometry:
            try:
                return shapely.make_valid(shape(entry.geometry))
            except (*_MALFORMED, ShapelyError):
                raise self._no_index() from None
        try:
            return shapely.make_valid(parse_area(self.server.text(f"{entry.path}.poly")))
        except (NotThere, ValueError):
            return shapely.Polygon()

    def _entry(self, feature: dict[str, Any]) -> Entry:
        listed = feature["properties"]
        # Only the path: a mirror's copy of the index names Geofabrik's own host.
        path = urlsplit(str(listed["urls"]["pbf"]).removeprefix(self.server.url)).path
        codes, subdivisions = (listed.get(key) or [] for key in ("iso3166-1:alpha2", "iso3166-2"))
        path = path.strip("/").removesuffix(_LATEST)
        return Entry(
            str(listed["id"]), path, listed.get("parent"), codes, subdivisions, feature.get("geometry")
        )


def _cleaned(name: str) -> str:
    name = name.strip("/").removesuffix(_LATEST)
    if not re.fullmatch(r"[\w-]+(/[\w-]+)*", name):
        raise WrongCall(
            'A Geofabrik extract is named by an id or a path, such as "europe/monaco"; correct it.'
        )
    return name


def _repeats(entry: Entry, countries: list[Entry], outlines: dict[str, BaseGeometry]) -> bool:
    """Codes alone mislead, since five extracts are listed as Vanuatu. So do outlines: France's holds Monaco."""
    if not set(entry.codes) <= {code for country in countries for code in country.codes}:
        return False
    own = outlines[entry.id]
    near = [outlines[country.id] for country in countries if own.intersects(outlines[country.id])]
    is_a_union = not entry.codes and any(_is_covered(outline, own) for outline in near)
    # Massachusetts' outline has much more sea than that of the USA.
    least = 0.5 if entry.subdivisions else _COVERED_FROM
    return is_a_union or _is_covered(own, shapely.union_all(near), least)


def _is_covered(part: BaseGeometry, whole: BaseGeometry, least: float = _COVERED_FROM) -> bool:
    return bool(part.intersection(whole).area >= least * part.area)
