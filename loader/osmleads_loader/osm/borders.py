"""The countries of positions, by an extract's own administrative boundaries.

A position inside a closed outline is in that country. But an extract cuts its neighbours' outlines, and often
its own. Any other position is therefore reached by a straight line from the nearest position whose country is
known, and each border on that line leaves one country and enters another.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import xor
from typing import TypeAlias

import numpy as np
import shapely

from osmleads_loader.osm.positions import Points, Shapes

Countries: TypeAlias = tuple[str, ...]

CODE_KEYS = ("ISO3166-1:alpha2", "ISO3166-1", "ISO3166-2")

# Of the known positions, one in each cell of this many degrees is enough to start a line from.
_CELL_DEGREES = 0.01
# A longer line that meets no border may have crossed one at sea, outside the extract.
_TRUSTED_DEGREES = 0.5
_LINES_AT_ONCE = 20_000


@dataclass(frozen=True)
class Territory:
    """A country, or a part of one, with those of its members that the extract holds."""

    country: str
    is_part: bool
    outer_ways: list[int]
    inner_ways: list[int]
    centres: list[tuple[float, float]]


@dataclass(frozen=True)
class Placing:
    positions: Points
    countries: list[Countries | None]
    """For each position, the innermost first. None where the boundaries say nothing."""
    held: set[str]
    """The countries of which the extract has a closed outline or a centre."""

    def at(self, points: Points) -> list[Countries | None]:
        """For some of the positions, in any order."""
        if not self.countries:
            return [None] * len(points)
        known, asked = self.positions @ [1, 1j], points @ [1, 1j]
        order = known.argsort()
        return [
            self.countries[row] for row in order.take(known[order].searchsorted(asked), mode="clip").tolist()
        ]


def country_of_boundary(tags: Mapping[str, str]) -> tuple[str, bool] | None:
    """The ISO code, and whether the boundary is that of a part of the country."""
    if tags.get("boundary") == "administrative":
        for key in CODE_KEYS:
            if code := re.fullmatch(r"([A-Z]{2})(-\w+)?", tags.get(key, "").strip().upper()):
                return code[1], bool(code[2])
    return None


class Borders:
    def __init__(self, territories: Sequence[Territory], ways: Mapping[int, Points]) -> None:
        self.named = {territory.country for territory in territories}
        self._territories = territories
        self._ways = {number: points for number, points in ways.items() if len(points) > 1}
        outlines = [(territory, _closed_parts(territory, self._ways)) for territory in territories]
        self._outlines = sorted(outlines, key=lambda one: (one[0].is_part, -shapely.area(one[1]).sum()))

    def place(self, positions: Points) -> Placing:
        centres = [(centre, one.country) for one in self._territories for centre in one.centres]
        inner_points = shapely.point_on_surface([part for _, parts in self._outlines for part in parts])
        points = np.concatenate(
            [
                positions,
                np.reshape([centre for centre, _ in centres], (-1, 2)),
                shapely.get_coordinates(inner_points),
            ]
        )
        countries = self._within(points)
        for place, (_, country) in enumerate(centres, start=len(positions)):
            countries[place] = countries[place] or (country,)
        held = {country for known in set(countries) for country in known or ()}
        if held:
            self._reach_the_rest(points, countries)
        return Placing(positions, countries[: len(positions)], held)

    def _within(self, points: Points) -> list[Countries | None]:
        """Hong Kong lies inside China's outline, so it has both. Parts speak only where no country does."""
        tree = shapely.STRtree(np.asarray(shapely.points(points)))
        countries: list[Countries | None] = [None] * len(points)
        for territory, parts in self._outlines:
            for row in tree.query(parts, predicate="contains")[1].tolist():
                if not (territory.is_part and countries[row]):
                    countries[row] = _nested(territory.country, countries[row] or ())
        return countries

    def _reach_the_rest(self, points: Points, countries: list[Countries | None]) -> None:
        is_known = np.array([known is not None for known in countries])
        known, rest = np.flatnonzero(is_known), np.flatnonzero(~is_known)
        if not rest.size:
            return
        cells = np.floor(points[known] / _CELL_DEGREES) @ [1, 1e6]
        known = known[np.unique(cells, return_index=True)[1]]
        nearest = shapely.STRtree(np.asarray(shapely.points(points[known])))
        border = _BorderLines(self._territories, self._ways)
        for ends in np.split(rest, range(_LINES_AT_ONCE, len(rest), _LINES_AT_ONCE)):
            starts = known[nearest.nearest(shapely.points(points[ends]))]
            lines = np.stack([points[starts], points[ends]], axis=1)
            is_short = np.hypot(*(points[ends] - points[starts]).T) <= _TRUSTED_DEGREES
            crossed = border.crossed_by(lines)
            for line, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
                if line in crossed:
                    reached = reduce(xor, crossed[line], set(countries[start] or ()))
                    countries[end] = tuple(reached) if len(reached) == 1 else ()
                elif is_short[line]:
                    countries[end] = countries[start]


class _BorderLines:
    """The borders of whole countries, as straight pieces."""

    def __init__(self, territories: Sequence[Territory], ways: Mapping[int, Points]) -> None:
        sides: dict[int, set[str]] = defaultdict(set)
        for territory in territories:
            for way in [] if territory.is_part else territory.outer_ways + territory.inner_ways:
                if way in ways:
                    sides[way].add(territory.country)
        pieces = [np.stack([ways[way][:-1], ways[way][1:]], axis=1) for way in sides]
        self._pieces = np.concatenate([np.empty((0, 2, 2)), *pieces])
        self._sides = [countries for way, countries in sides.items() for _ in range(len(ways[way]) - 1)]
        self._tree = shapely.STRtree(np.asarray(shapely.linestrings(self._pieces)))

    def crossed_by(self, lines: Points) -> dict[int, list[set[str]]]:
        """For each line that meets a border, the countries beside each border that it crosses."""
        line, piece = self._tree.query(np.asarray(shapely.linestrings(lines)), predicate="intersects")
        heading, ends = np.diff(lines[line], axis=1), self._pieces[piece] - lines[line, :1]
        # A line through the point at which two pieces join must cross only one of them.
        is_left = heading[..., 0] * ends[..., 1] > heading[..., 1] * ends[..., 0]
        is_crossed = is_left[:, 0] != is_left[:, 1]
        crossed = defaultdict(list)
        for one, other in zip(line[is_crossed].tolist(), piece[is_crossed].tolist(), strict=True):
            crossed[one].append(self._sides[other])
        return crossed


@cache
def _nested(country: str, around: Countries) -> Countries:
    return tuple(dict.fromkeys([country, *around]))


def _closed_parts(territory: Territory, ways: Mapping[int, Points]) -> Shapes:
    """libosmium assembles nothing of a relation that lacks a member, as France does without its far islands."""
    outer, inner = (
        [shapely.LineString(ways[number]) for number in numbers if number in ways]
        for numbers in (territory.outer_ways, territory.inner_ways)
    )
    faces = shapely.get_parts(shapely.polygonize(outer + inner))
    return np.asarray(
        faces[~shapely.covers(shapely.MultiLineString(inner), shapely.get_exterior_ring(faces))]
    )
