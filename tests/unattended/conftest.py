"""Three generated regions behind a local mirror, with a standing approval and a receiver of alerts."""

import random
from datetime import date, timedelta

import pytest

from osmleads.demo.extracts import write_extract
from tests.support.town import BOX

REGIONS = ("north", "middle", "south")
CAP = 5


class Land:
    def __init__(self, town, mirror):
        self.town, self.mirror = town, mirror
        self.objects = {region: [] for region in REGIONS}
        self._random, self._count = random.Random(17), 0

    def open(self, region, businesses):
        for _ in range(businesses):
            self._count += 1
            name = "".join(self._random.choices("bdgklmnprstaeiou", k=9)).title()
            self.objects[region].append(self.town.add(f"n{self._count}", name=name, phone=self.phone()))
        return self.objects[region][-businesses:]

    def phone(self):
        return f"+377 93 {self._random.randrange(100000, 999999)}"

    def publish(self, day, broken=()):
        for region, names in self.objects.items():
            path = self.town.folder / f"{region}.osm.pbf"
            write_extract(path, [self.town.objects[name] for name in names], day, BOX, filler=3000)
            if region in broken:
                path.write_bytes(path.read_bytes()[:-300])
            self.mirror.publish(f"europe/{region}", path)


@pytest.fixture
def land(noco_town, geofabrik, receiver, replaying_programs):
    town = noco_town
    town.settings["regions"] = {}
    town.configure(
        geofabrik={"base_url": geofabrik.url, "retries": 0},
        regions={
            name: {"geofabrik": f"europe/{name}", "countries": ["MC"], "profiles": ["luxeillum"]}
            for name in REGIONS
        },
    )
    receiver.listen_to(town)
    until = date.today() + timedelta(days=200)
    everything = ("--create", "*", "--refresh", "*", "--region", *REGIONS)
    town.must("standing", "add", "--by", "Ann", "--cap", CAP, "--until", until, *everything)
    return Land(town, geofabrik)
