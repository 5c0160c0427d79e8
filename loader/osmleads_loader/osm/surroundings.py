"""What lies around each kept object: its boundaries, nearest places, building, street and grounds."""

import itertools
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from osmleads_loader.osm.blocks import TYPES, Ids
from osmleads_loader.osm.borders import Countries, Placing
from osmleads_loader.osm.boundary import Point
from osmleads_loader.osm.elements import Element, Key
from osmleads_loader.osm.landmarks import (
    admin_level,
    described,
    house_ids,
    is_building,
    is_grounds,
    lacks_address,
)
from osmleads_loader.osm.outlines import Outlines
from osmleads_loader.osm.positions import Boxes, Positions, Rows, Shapes
from osmleads_loader.osm.scan import Scan

# Half of the least difference between two positions.
_ROUNDING_DEGREES = 5e-8
_AT_ONCE = 2000


class KeptObjects:
    """A few numbers for each, in the order in which they were found."""

    def __init__(self) -> None:
        self._values = array("d")

    def passing(
        self, objects: Iterable[tuple[Element, Point | None]]
    ) -> Iterator[tuple[Element, Point | None]]:
        for element, centre in objects:
            lon, lat = centre or (np.nan, np.nan)
            needs = lacks_address(element), ",tourism=" in element.tags
            self._values.extend((_code(element.type, element.id), lon, lat, element.extent, *needs))
            yield element, centre

    def columns(self) -> NDArray[np.float64]:
        return np.frombuffer(self._values).reshape(-1, 6).T


class _Part:
    """One key of the surroundings: pairs of an object's row and a landmark, of which the lowest rank comes first."""

    def __init__(self, name: str, *, is_list: bool) -> None:
        self.name, self._is_list = name, is_list
        self._texts: list[str] = []
        self._codes: list[int] = []
        self._pairs = [(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))]

    def add(self, landmarks: Sequence[Element], which: Rows, rows: Rows, ranks: NDArray[Any]) -> None:
        used, which = np.unique(which, return_inverse=True)
        self._pairs.append((rows, which + len(self._texts), ranks))
        for landmark in map(landmarks.__getitem__, used.tolist()):
            self._texts.append(described(landmark, self.name))
            self._codes.append(_code(landmark.type, landmark.id))

    def codes(self) -> tuple[Rows, Ids]:
        rows, which = self._in_order()
        return rows, np.array(self._codes, np.int64)[which]

    def texts(self, count: int) -> Iterator[str]:
        """For each of so many rows. Empty if it has no landmark."""
        rows, which = self._in_order()
        texts = np.array(self._texts, object)[which]
        form = f'"{self.name}": [%s]' if self._is_list else f'"{self.name}": %s'
        for start, end in itertools.pairwise(rows.searchsorted(np.arange(count + 1)).tolist()):
            yield form % ", ".join(texts[start:end].tolist()) if start < end else ""

    def _in_order(self) -> tuple[Rows, Rows]:
        rows, which, ranks = map(np.concatenate, zip(*self._pairs, strict=True))
        order = np.lexsort((np.array(self._codes)[which], ranks, rows))
        order = order if self._is_list else order[np.diff(rows[order], prepend=-1) > 0]
        return rows[order], which[order]


class Surroundings:
    def __init__(self, scan: Scan, kept: KeptObjects, placing: Placing) -> None:
        self._scan = scan
        codes, lon, lat, self._extents, is_unaddressed, is_tourism = kept.columns()
        self._codes, self._points = codes.astype(np.int64), np.column_stack([lon, lat])
        self._countries = _numbered(placing.at(self._points))
        has_position = ~np.isnan(lon)
        self._everyone, self._unaddressed, self._tourism = (
            Positions(self._points, np.flatnonzero(has_position & (is_chosen > 0)))
            for is_chosen in (has_position, is_unaddressed, is_tourism)
        )
        self._boundaries, self._places, self._grounds = (
            _Part(name, is_list=True) for name in ("boundaries", "places", "grounds")
        )
        self._building, self._street = (_Part(name, is_list=False) for name in ("building", "street"))

    def of_each(self) -> Iterator[tuple[Key, str]]:
        """For each object that has any, as PostgreSQL prints them from `jsonb`."""
        for outlines in self._scan.outlines(self._may_be_buildings):
            self._find_boundaries(*_those(admin_level, outlines))
            self._find_around(
                self._building, self._unaddressed, *_those(is_building, outlines), -_ROUNDING_DEGREES
            )
            # Two hotels on one outline are not each other's grounds.
            self._find_around(self._grounds, self._tourism, *_those(is_grounds, outlines), _ROUNDING_DEGREES)
        self._find_places()
        self._find_streets()
        # In the order of `jsonb`.
        parts = (self._places, self._street, self._grounds, self._building, self._boundaries)
        texts = zip(*(part.texts(len(self._codes)) for part in parts), strict=True)
        for code, around in zip(self._codes.tolist(), texts, strict=True):
            if text := ", ".join(filter(None, around)):
                yield (TYPES[code % len(TYPES)], code // len(TYPES)), f"{{{text}}}"

    def _may_be_buildings(self, ways: Ids, boxes: Boxes) -> Ids:
        which, rows = self._unaddressed.in_boxes(boxes)
        return ways[which[self._can_hold(_code("way", ways[which]), boxes[which], rows, -_ROUNDING_DEGREES)]]

    def _can_hold(self, codes: Ids, boxes: Boxes, rows: Rows, margin: float) -> NDArray[np.bool_]:
        """A park is not in the kiosk at its centre, and nothing is in itself."""
        extents = (boxes[:, 2:] - boxes[:, :2]).sum(axis=1)
        return np.asarray((codes != self._codes[rows]) & (extents > self._extents[rows] + margin))

    def _find_boundaries(self, boundaries: list[Element], shapes: Shapes) -> None:
        which, rows = self._everyone.within(shapes)
        # A town can have its county's outline, and comes first then.
        levels = np.array([admin_level(boundary) for boundary in boundaries])
        self._boundaries.add(boundaries, which, rows, (shapely.area(shapes) * (1 - levels * 1e-9))[which])

    def _find_around(
        self, part: _Part, positions: Positions, landmarks: list[Element], shapes: Shapes, margin: float
    ) -> None:
        which, rows = positions.within(shapes)
        codes = np.array([_code(landmark.type, landmark.id) for landmark in landmarks], np.int64)
        holds = self._can_hold(codes[which], shapely.bounds(shapes)[which], rows, margin)
        part.add(landmarks, which[holds], rows[holds], shapely.area(shapes)[which[holds]])

    def _find_places(self) -> None:
        places, reach_m = self._scan.landmarks.places, self._scan.landmarks.reach_m
        points = np.reshape([position for _, position in places], (-1, 2))
        countries = _numbered(self._scan.borders.place(points).countries)
        kinds = np.array([place.tag("place") for place, _ in places], object)
        for kind, reach in reach_m.items():
            of_kind = np.flatnonzero(kinds == kind)
            nearest, least = np.zeros(len(self._codes), np.intp), np.full(len(self._codes), np.inf)
            for some in np.split(of_kind, range(_AT_ONCE, len(of_kind), _AT_ONCE)):
                which, rows, metres = self._everyone.near(points[some], reach)
                which, own = some[which], self._countries[rows]
                metres[(own > 0) & (countries[which] >= 0) & (countries[which] != own)] = np.inf
                np.minimum.at(least, rows, metres)
                is_nearest = metres == least[rows]
                nearest[rows[is_nearest]] = which[is_nearest]
            rows = np.flatnonzero(least <= reach)
            self._places.add([place for place, _ in places], nearest[rows], rows, least[rows])

    def _find_streets(self) -> None:
        streets = self._scan.landmarks.streets
        houses = [
            np.concatenate([_code(kind, house_ids(street, kind)) for kind in TYPES]) for street in streets
        ]
        street_of = np.repeat(np.arange(len(streets)), list(map(len, houses)))
        members, first = np.unique(np.concatenate([self._codes[:0], *houses]), return_index=True)
        own = np.arange(len(self._codes)), self._codes
        for rank, (rows, codes) in enumerate([own, self._building.codes()]):
            is_member = np.isin(codes, members)
            which = street_of[first[members.searchsorted(codes[is_member])]]
            self._street.add(streets, which, rows[is_member], np.full(len(which), rank))


def _code(kind: str, number: Any) -> Any:
    """One number for a type and an id, or for each of several ids."""
    return number * len(TYPES) + TYPES.index(kind)


def _numbered(countries: list[Countries | None]) -> Ids:
    """By the innermost country: -1 where nothing is known, and 0 beyond a border to an unknown one."""
    numbers = {one: -1 if one is None else int(one[0], 36) if one else 0 for one in set(countries)}
    return np.array([numbers[one] for one in countries], np.int64)


def _those(test: Callable[[Element], object], outlines: Outlines) -> tuple[list[Element], Shapes]:
    passed = [outline for outline in outlines if test(outline[0])]
    return [element for element, _ in passed], np.array([shape for _, shape in passed], object)
