"""The businesses, and how OSM shows them. Business 7 is node 7, or way 107, or both."""

from dataclasses import dataclass, field, replace

from osmleads.demo.extracts import OsmObject
from tests.support.writing import cafe

_WAYS_FROM = 100

# These have a lead from the first month on.
GONE = (1, 2, 3)
CHANGED = (4, 5, 6, 7, 8, 9, 10)
RENAMED = (11, 12, 13, 14, 15, 16, 17, 18, 19)
REDRAWN = (21, 22, 23, 24)
DOUBLED = (25, 26, 27)
RETURNED = (28, 29)
KNOWN = GONE + CHANGED + RENAMED + REDRAWN + DOUBLED + RETURNED

# These appear later. A row without an OSM id resembles each of the last three.
NEW = tuple(range(31, 43))
TWINS = (43, 44, 45)
RESEMBLED = (46, 47, 48)


def business_of(osm_id: int) -> int:
    return osm_id % _WAYS_FROM


def as_way(node: OsmObject) -> OsmObject:
    return replace(node, type="way", id=node.id + _WAYS_FROM, lat=node.lat + 0.0001)


def resembling_row(business: int) -> dict[str, str]:
    tags = cafe(business).tags
    return {
        "name": tags["name"],
        "website": tags["website"],
        "city": tags["addr:city"],
        "country": "France",
        "source": "OSM",
    }


@dataclass
class Town:
    """The map after the first month."""

    phone: int = 20
    back: set[int] = field(default_factory=set)
    redrawn: set[int] = field(default_factory=lambda: set(REDRAWN))
    emailed: set[int] = field(default_factory=set)

    def redraw(self, business: int) -> None:
        """Either way, another object becomes the one that stands for the business."""
        (self.emailed if business in TWINS else self.redrawn).add(business)

    def objects(self) -> list[OsmObject]:
        nodes = [
            *map(cafe, (*sorted(self.back), *NEW[:-1], *RESEMBLED)),
            *(cafe(number, phone=self.phone) for number in (*CHANGED, NEW[-1])),
            *(cafe(number, phone=20) for number in REDRAWN),
            *map(_new_tenant, RENAMED),
        ]
        return [
            *(as_way(node) if node.id in self.redrawn else node for node in nodes),
            *(each for number in DOUBLED + TWINS for each in self._node_and_way(number)),
        ]

    def _node_and_way(self, number: int) -> tuple[OsmObject, OsmObject]:
        node = cafe(number)
        way = as_way(node)
        if number in self.emailed:
            way = replace(way, tags={**way.tags, "email": f"hello@cafe{number}.fr"}, version=way.version + 1)
        return node, way


def _new_tenant(number: int) -> OsmObject:
    tags = cafe(number + 500).tags
    return cafe(number, phone=20, name=tags["name"], website=tags["website"])
