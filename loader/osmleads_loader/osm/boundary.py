"""A region's outline: the rings of a `.poly` file, or a box."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]


@dataclass(frozen=True)
class Box:
    south: float
    west: float
    north: float
    east: float

    def overlaps(self, other: "Box") -> bool:
        return (
            self.south <= other.north
            and other.south <= self.north
            and self.west <= other.east
            and other.west <= self.east
        )

    def __str__(self) -> str:
        return f"latitude {(self.south + self.north) / 2:.2f}, longitude {(self.west + self.east) / 2:.2f}"


@dataclass(frozen=True)
class Ring:
    """Points are (longitude, latitude)."""

    points: tuple[Point, ...]
    is_hole: bool = False

    def as_polygon(self) -> str:
        return "(" + ",".join(f"({lon!r},{lat!r})" for lon, lat in self.points) + ")"


@dataclass(frozen=True)
class Boundary:
    origin: Literal["polygon", "header_box"]
    rings: tuple[Ring, ...]

    @property
    def box(self) -> Box:
        lons, lats = zip(*(point for ring in self.rings for point in ring.points), strict=True)
        return Box(south=min(lats), west=min(lons), north=max(lats), east=max(lons))


def boundary_of(box: Box) -> Boundary:
    corners = ((box.west, box.south), (box.east, box.south), (box.east, box.north), (box.west, box.north))
    return Boundary("header_box", (Ring(corners),))


def parse_poly(text: str) -> Boundary:
    """Raises ValueError with the fault in words."""
    # The first line is the region's name, which may be blank.
    lines = ((number, line.strip()) for number, line in enumerate(text.splitlines()[1:], 2) if line.strip())
    rings: list[Ring] = []
    for _, title in lines:
        if title.upper() != "END":
            rings.append(Ring(_points(lines), is_hole=title.startswith("!")))
        elif next(lines, None):
            raise ValueError("it goes on after its last END")
        elif all(ring.is_hole for ring in rings):
            raise ValueError("it has no outer ring")
        else:
            return Boundary("polygon", tuple(rings))
    raise ValueError("it lacks its last END")


def _points(lines: Iterable[tuple[int, str]]) -> tuple[Point, ...]:
    points: list[Point] = []
    for number, line in lines:
        if line.upper() == "END":
            if len(set(points)) < 3:
                raise ValueError(f"the ring that ends in line {number} has fewer than three points")
            return tuple(points)
        try:
            lon, lat = map(float, line.split())
        except ValueError:
            raise ValueError(f"line {number} is not a longitude and a latitude") from None
        if not (abs(lon) <= 180.5 and abs(lat) <= 90.5):
            raise ValueError(f"the point in line {number} is off the globe; longitude comes first")
        points.append((lon, lat))
    raise ValueError("a ring lacks its END")
