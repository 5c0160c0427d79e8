"""Saltmere, an invented town. In four months each of its businesses meets a different fate."""

import json
import random
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from osmleads.demo.extracts import OsmObject, write_extract
from osmleads.demo.legacy.other_scrapers import foursquare_record
from osmleads.demo.legacy.table import PERSON, WORKFLOW, LegacyTable, Visit
from osmleads.demo.old_scraper import scraped_record
from osmleads.demo.story import EXTRACTS_FOLDER

Tags = dict[str, str]
Edits = dict[str, Tags | None]

BOX = (1.0, 53.2, 1.1, 53.3)
# Three of these are over the 60 days that a deletion waits, and two are not.
MONTH = timedelta(days=28)


def _business(name: str, tag: str, number: int, street: str, site: str = "") -> Tags:
    key, value = tag.split("=")
    return {
        "name": name,
        key: value,
        "addr:housenumber": str(number),
        "addr:street": street,
        "addr:city": "Saltmere",
        # Numbers that the United Kingdom keeps for fiction.
        "phone": f"+44 1632 9600{number:02}",
        **({"website": f"https://{site}.example"} if site else {}),
    }


_CELLAR = _business("Salt Cellar", "amenity=restaurant", 16, "Pan Lane")
_PILOT = _business("Pilot House Hotel", "tourism=hotel", 10, "Beacon Hill", "pilothouse")

# Each month's edits. None deletes an object; tags are laid over its last ones, and a blank removes one.
EDITS: Sequence[Edits] = (
    {
        "node/1": _business("Blue Door", "amenity=cafe", 1, "Quay Street"),
        "node/2": _business("The Anchor", "amenity=pub", 2, "Ferry Lane"),
        "node/3": _business("Gull's Nest", "tourism=hotel", 3, "Cliff Road", "gullsnest"),
        "node/4": _business("Driftwood", "amenity=bar", 4, "Shore Road"),
        "node/5": _business("Lantern Room", "amenity=restaurant", 5, "Market Place"),
        "node/6": _business("Old Smokehouse", "amenity=restaurant", 6, "Net Loft Lane"),
        "node/7": _business("Tidewater", "amenity=restaurant", 7, "Dune Walk", "tidewater"),
        "node/8": _business("Copper Kettle", "amenity=cafe", 8, "Church Street"),
        "node/9": _business("Samphire", "amenity=restaurant", 9, "Marsh Road", "samphire"),
        "way/10": _PILOT | {"building": "yes"},
        "node/11": _business("Kelp and Salt", "leisure=spa", 11, "Bath Street", "kelpandsalt"),
        "node/12": _business("Mermaid Tavern", "amenity=pub", 12, "Rope Walk"),
        "node/13": _business("Night Ferry", "amenity=nightclub", 13, "Pier Approach"),
        "node/15": _business("Harbour Grill", "amenity=restaurant", 15, "Slipway", "harbourgrill"),
        "way/16": _CELLAR | {"building": "yes"},
        "node/17": {"amenity": "cafe"},
    },
    {
        "node/1": {"website": "https://bluedoor.example"},
        "node/2": {"phone": "+44 1632 960222"},
        "node/3": None,
        "node/4": None,
        "node/13": None,
        "way/10": dict.fromkeys(_PILOT, ""),
        "node/10": _PILOT,
        "way/16": dict.fromkeys(_CELLAR, ""),
    },
    {
        "node/6": {"amenity": "", "disused:amenity": "restaurant"},
        "node/10": {"email": "stay@pilothouse.example"},
        "node/14": _business("Puffin Coffee", "amenity=cafe", 14, "Station Road", "puffincoffee"),
        "node/15": {"name": "Saffron House", "phone": "+44 1632 960515", "website": ""},
        "node/17": {"name": "Beach Hut"},
    },
    {
        "node/5": {"name": "Bombay Spice", "cuisine": "indian"},
        "node/8": {"opening_hours": "Mo-Sa 08:00-17:00"},
        "node/12": None,
    },
)
UNKNOWN_TO_THE_OLD_SCRAPER = ("node/7", "node/9", "node/11")
ANOTHER_SCRAPERS_ROW = {
    "source": "gmaps",
    "place_id": "ChIJ-tidewater",
    "name": "Tidewater Restaurant",
    "category": "Seafood restaurant",
    "website": "http://www.tidewater.example/?utm_source=maps",
    "phone": "01632 960007",
    "address": "7 Dune Walk, Saltmere",
    "city": "Saltmere",
    "country": "United Kingdom",
    "raw_json": json.dumps({"latitude": 53.2431, "longtitude": 1.0551}),
}


class Town:
    region = "saltmere"
    title = "Saltmere, an invented town"
    fingerprint = "saltmere"

    def __init__(self) -> None:
        self._leads: dict[str, int] = {}

    def settings(self) -> dict[str, dict[str, object]]:
        return {"regions": {self.region: {"countries": ["GB"], "profiles": ["luxeillum"]}}}

    def extracts(self, folder: Path) -> list[Path]:
        (folder / EXTRACTS_FOLDER).mkdir()
        yesterday = datetime.now(UTC) - timedelta(days=1)
        times = [yesterday - MONTH * months_ago for months_ago in reversed(range(len(EDITS)))]
        return [
            write_extract(
                folder / EXTRACTS_FOLDER / f"{self.region}-{time:%Y-%m-%d}.osm.pbf",
                objects_of(month).values(),
                time,
                BOX,
            )
            for month, time in enumerate(times)
        ]

    def play_others(self, table: LegacyTable, month: int) -> None:
        if month == 0:
            self._scrape(table)
            search = {"website_last_checked_at": "2021-02-01", "website_enrichment_status": "not_found"}
            table.write(WORKFLOW, {self._leads["node/1"]: search})
        elif month == 1:
            table.write(PERSON, {self._leads["node/2"]: {"phone": "+44 7700 900123"}})
            table.write(
                WORKFLOW, {self._leads["node/3"]: {"email": "rooms@gullsnest.example", "Email_Found": True}}
            )
            table.comment(self._leads["node/13"], "Reopens in spring; call then.")

    def _scrape(self, table: LegacyTable) -> None:
        objects = objects_of(0)
        records = {
            name: scraped_record(item, "United Kingdom", "United Kingdom")
            for name, item in objects.items()
            if name not in UNKNOWN_TO_THE_OLD_SCRAPER
        }
        leads = table.sync([Visit(record, None) for record in records.values()])
        self._leads = dict(zip(records, leads, strict=True))
        # The second visit finds nothing new, and still updates every row.
        table.sync(
            [Visit(record | {"scraped_at": "2021-03-01T08:00:00Z"}, None) for record in records.values()]
        )
        kettle = foursquare_record(objects["node/8"], records["node/8"], random.Random(1))
        table.sync([Visit(ANOTHER_SCRAPERS_ROW, None), Visit(kettle | {"name": "Copper Kettle"}, None)])


def objects_of(month: int) -> dict[str, OsmObject]:
    objects: dict[str, OsmObject] = {}
    for edits in EDITS[: month + 1]:
        for name, edit in edits.items():
            earlier = objects.pop(name, None)
            if edit is not None:
                objects[name] = _edited(name, earlier, edit)
    return objects


def _edited(name: str, earlier: OsmObject | None, edit: Tags) -> OsmObject:
    osm_type, number = name.split("/")
    tags = {key: value for key, value in {**(earlier.tags if earlier else {}), **edit}.items() if value}
    # The id gives the place, some 300 m from the next: node 10 stands in way 10.
    row, column = divmod(int(number), 4)
    version = earlier.version + 1 if earlier else 1
    return OsmObject(osm_type, int(number), tags, 53.24 + row * 0.003, 1.04 + column * 0.005, version)
