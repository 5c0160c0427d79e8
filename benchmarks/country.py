"""A generated extract of a whole country: towns full of buildings and businesses, inside a grid of boundaries."""

import itertools
import math
import random
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import osmium

from osmleads_loader.osm.blocks import TYPES

# Serbia's address register, by https://lists.openstreetmap.org/pipermail/imports/2023-March/007187.html.
ADDRESSES = 2_428_000
# Ids are spread over the real range, which is the worst case for a bitmap.
ID_STEP = {"node": 500, "way": 400, "relation": 500}
ADDRESSED_SHARE = 0.8
BUILDINGS_A_BUSINESS = 30
BUILDINGS_A_TOWN = 1000
BUILDINGS_A_STREET = 40
NODES_A_BORDER = 200
WEST, SOUTH, TOWN_WIDTH, TOWN_HEIGHT = 19.0, 43.0, 0.08, 0.06
PLOT = 0.00025
# For each admin_level below the country's, how many towns lie along a side.
TOWNS_A_SIDE = {4: 18, 6: 6, 8: 1}

CLOSED = [
    f"{prefix}:{key}=yes"
    for prefix in ("disused", "abandoned", "was")
    for key in ("amenity", "shop", "tourism", "leisure")
]

Corner = tuple[int, int]


class Country:
    def __init__(self, path: Path, addresses: int) -> None:
        self.counts: Counter[str] = Counter()
        self.businesses: dict[str, set[int]] = {kind: set() for kind in TYPES}
        self.housed = 0
        """Businesses that have no address, in a building that has one."""
        self._chance = random.Random(1)
        buildings = addresses / ADDRESSED_SHARE
        self._side = math.ceil(math.sqrt(buildings / BUILDINGS_A_TOWN))
        texts = {kind: path.with_name(f"{kind}.opl") for kind in TYPES}
        with ExitStack() as stack:
            self._files = {kind: stack.enter_context(text.open("w")) for kind, text in texts.items()}
            self._add_boundaries()
            self._add_towns(buildings)
        with osmium.SimpleWriter(path) as writer:
            for text in texts.values():
                osmium.apply(text, writer)
                text.unlink()

    def _add(self, kind: str, tags: str, geometry: str) -> str:
        self.counts[kind] += 1
        number = self.counts[kind] * ID_STEP[kind]
        if tags.startswith(("amenity=cafe", "tourism=hotel", *CLOSED)):
            self.businesses[kind].add(number)
        self._files[kind].write(f"{kind[0]}{number} v1 T{tags} {geometry}\n")
        return f"{kind[0]}{number}"

    def _node(self, lon: float, lat: float, tags: str = "", blur: float = 0.00001) -> str:
        lon, lat = lon + self._chance.random() * blur, lat + self._chance.random() * blur
        return self._add("node", tags, f"x{lon:.7f} y{lat:.7f}")

    def _ring(self, lon: float, lat: float, radius: float, corners: int, tags: str = "") -> str:
        turns = [corner * math.tau / corners for corner in range(corners)]
        nodes = [self._node(lon + radius * math.cos(turn), lat + radius * math.sin(turn)) for turn in turns]
        return self._add("way", tags, f"N{','.join(nodes)},{nodes[0]}")

    def _add_boundaries(self) -> None:
        def node(x: float, y: float) -> str:
            return self._node(WEST + x * TOWN_WIDTH, SOUTH + y * TOWN_HEIGHT, blur=0.0001)

        corners = {corner: node(*corner) for corner in itertools.product(range(self._side + 1), repeat=2)}
        borders: dict[tuple[Corner, Corner], str] = {}
        for (x, y), (east, north) in itertools.product(corners, [(1, 0), (0, 1)]):
            if (end := (x + east, y + north)) in corners:
                steps = (step / NODES_A_BORDER for step in range(1, NODES_A_BORDER))
                nodes = [corners[x, y], *(node(x + east * at, y + north * at) for at in steps), corners[end]]
                borders[(x, y), end] = self._add("way", "boundary=administrative", f"N{','.join(nodes)}")
        for level, size in (TOWNS_A_SIDE | {2: self._side}).items():
            for west, south in itertools.product(range(0, self._side, size), repeat=2):
                east, north = min(west + size, self._side), min(south + size, self._side)
                ways = [borders[(x, y), (x + 1, y)] for x in range(west, east) for y in (south, north)]
                ways += [borders[(x, y), (x, y + 1)] for x in (west, east) for y in range(south, north)]
                code = {2: ",ISO3166-1=RS", 4: f",ISO3166-2=RS-{west}{south}"}.get(level, "")
                tags = (
                    f"type=boundary,boundary=administrative,admin_level={level},name=Area{west}-{south}{code}"
                )
                self._add("relation", tags, "M" + ",".join(f"{way}@outer" for way in ways))

    def _add_towns(self, buildings: float) -> None:
        """Sizes fall with rank, and a larger town has more businesses to a building."""
        cells = list(itertools.product(range(self._side), repeat=2))
        self._chance.shuffle(cells)
        weights = [1 / (rank + 15) for rank in range(len(cells))]
        share = buildings / sum(weights)
        sizes = [round(weight * share) for weight in weights]
        density = buildings / BUILDINGS_A_BUSINESS / sum(size**1.3 for size in sizes)
        streets = []
        for (x, y), size in zip(cells, sizes, strict=True):
            lon, lat = WEST + (x + 0.5) * TOWN_WIDTH, SOUTH + (y + 0.5) * TOWN_HEIGHT
            kind = "city" if size > 20_000 else "town" if size > 3000 else "village"
            self._node(lon, lat, f"place={kind},name=Town{x}-{y}")
            for part in ["hamlet", "locality"] * 2 + ["suburb", "neighbourhood"] * (size // 2000):
                self._node(lon - 0.02, lat - 0.02, f"place={part},name=Part{self.counts['node']}", blur=0.04)
            row = math.ceil(math.sqrt(size))
            plots = [
                (lon + (plot % row - row / 2) * PLOT, lat + (plot // row - row / 2) * PLOT)
                for plot in range(size)
            ]
            for first in range(0, size, BUILDINGS_A_STREET):
                streets.append(
                    (plots[first : first + BUILDINGS_A_STREET], f"Town{x}-{y}", density * size**0.3)
                )
        # Real ids follow the order of mapping, and not the map.
        self._chance.shuffle(streets)
        for street in streets:
            self._add_street(*street)

    def _add_street(self, plots: list[tuple[float, float]], town: str, business_share: float) -> None:
        chance, name, houses = self._chance.random, f"Street%20%{self._chance.randrange(5000)}", []
        for number, (lon, lat) in enumerate(plots, start=1):
            address = f",addr:city={town},addr:housenumber={number},addr:postcode=11000,addr:street={name}"
            has_address = chance() < ADDRESSED_SHARE
            tags = "building=yes" + address * has_address
            if chance() < business_share:
                business = self._business()
                if chance() < 0.25:
                    tags = f"{business},{tags}"
                else:
                    knows_address = chance() < 0.4
                    self._node(lon, lat, business + address * knows_address)
                    self.housed += has_address and not knows_address
            corners = self._chance.choice((4, 4, 4, 6, 8))
            if chance() < 0.002:
                outline = self._ring(lon, lat, PLOT * 0.4, corners)
                houses.append(self._add("relation", f"{tags},type=multipolygon", f"M{outline}@outer"))
            else:
                houses.append(self._ring(lon, lat, PLOT * 0.4, corners, tags))
        for first in range(0, len(plots), 10):
            nodes = [self._node(lon, lat + PLOT / 2) for lon, lat in plots[first : first + 10]]
            self._add("way", f"highway=residential,name={name}", f"N{','.join(nodes)}")
        self._ring(*plots[0], PLOT * 8, 30, "landuse=farmland")
        self._node(*plots[0], "amenity=bench,backrest=yes")
        self._ring(*plots[-1], PLOT, 4, "amenity=parking,parking=surface")
        if chance() < 0.1:
            members = ",".join(f"{house}@house" for house in houses)
            self._add("relation", f"type=associatedStreet,name={name}", f"M{members}")

    def _business(self) -> str:
        number = self._chance.randrange(10**8)
        if number % 30 == 1:
            return self._chance.choice(CLOSED)
        return (
            f"{'amenity=cafe' if number % 20 else 'tourism=hotel'},name=Firm%20%{number},phone=+381%20%{number},"
            f"website=https://c{number}.example,opening_hours=Mo-Fr"
        )
