"""Finds which of many positions lie in a shape, in a box or near a centre."""

from typing import Any, TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray

Points: TypeAlias = NDArray[np.float64]
"""Rows of longitude and latitude."""
Boxes: TypeAlias = NDArray[np.float64]
"""Rows of west, south, east and north."""
Shapes: TypeAlias = NDArray[Any]
Rows: TypeAlias = NDArray[np.intp]

# Most buildings lie within two strips of this height.
_STRIP_DEGREES = 0.0003
_METRES_A_DEGREE = 111_195


class Positions:
    """Those of the points that are chosen. Every answer names them by their row among all."""

    def __init__(self, points: Points, chosen: Rows) -> None:
        self._points, self._rows = points[chosen], chosen
        self._tree = shapely.STRtree(np.asarray(shapely.points(self._points)))
        self._along_strips = np.sort(_along_strips(*self._points.T))

    def within(self, shapes: Shapes) -> tuple[Rows, Rows]:
        """Pairs of a shape and a position in it or on its edge."""
        parts, shape_of = shapely.get_parts(shapes, return_index=True)
        west, _, east, _ = shapely.bounds(parts).T
        # A ring across the antimeridian would hold the rest of the world.
        parts[east - west > 180] = None
        part, point = self._tree.query(parts)
        shapely.prepare(parts)
        is_inside = shapely.intersects_xy(parts[part], self._points[point])
        return shape_of[part[is_inside]], self._rows[point[is_inside]]

    def in_boxes(self, boxes: Boxes) -> tuple[Rows, Rows]:
        """Pairs of a box and a position in it. Most boxes hold none, and are spared a geometry."""
        west, south, east, north = boxes.T
        may_hold = north - south > _STRIP_DEGREES
        for lat in (south, north):
            first = self._along_strips.searchsorted(_along_strips(west, lat))
            may_hold |= first < self._along_strips.searchsorted(_along_strips(east, lat), "right")
        # libosmium puts a node that the extract lacks off the globe.
        may_hold &= north <= 90
        box, point = self._tree.query(shapely.box(*boxes[may_hold].T))
        return np.flatnonzero(may_hold)[box], self._rows[point]

    def near(self, centres: Points, reach_m: float) -> tuple[Rows, Rows, NDArray[np.float64]]:
        """Pairs of a centre and a position in the square around it, with their distance in metres."""
        scale = np.column_stack([np.cos(np.radians(centres[:, 1])), np.ones(len(centres))]) * _METRES_A_DEGREE
        # Each centre is also seen from across the antimeridian.
        seen, scale = (
            np.concatenate([np.add(centres, (turn, 0)) for turn in (0, -360, 360)]),
            np.tile(scale, (3, 1)),
        )
        centre, point = self._tree.query(
            shapely.box(*(seen - reach_m / scale).T, *(seen + reach_m / scale).T)
        )
        metres = np.hypot(*((self._points[point] - seen[centre]) * scale[centre]).T)
        return centre % max(len(centres), 1), self._rows[point], metres


def _along_strips(lon: NDArray[np.float64], lat: NDArray[np.float64]) -> NDArray[np.float64]:
    """One number for a position, as if the world were cut into strips and those were laid end to end."""
    return np.floor(lat / _STRIP_DEGREES) * 360 + lon
