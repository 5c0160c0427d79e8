"""Labelled places as a lead table and an extract.

The three cities: Pasquale Balsebre, Dezhong Yao, Gao Cong and Zhen Hai, "Geospatial Entity Resolution", WWW 2022.
The worldwide pairs: Overture Maps Foundation.
"""

import csv
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from osmleads.demo.extracts import OsmObject

DATA = Path(__file__).resolve().parents[3] / "shared" / "data" / "places"
CATEGORY = "restaurant"
WORLDWIDE, WITH_POSITIONS, WITHOUT_POSITIONS = "Worldwide", "Cities, with positions", "Cities, without"

Pair = tuple[int, int]  # a lead's id and an object's


@dataclass(frozen=True)
class Places:
    """A folder with osm.csv, leads.csv and labels.csv. Without a `city`, its rows name their own."""

    folder: Path
    city: str = ""
    country: str = ""
    with_positions: bool = False

    @property
    def group(self) -> str:
        return WORLDWIDE if not self.city else WITH_POSITIONS if self.with_positions else WITHOUT_POSITIONS

    @property
    def title(self) -> str:
        return self.folder.name + (", with positions" if self.with_positions else "")

    def variants(self) -> list["Places"]:
        has_positions = (self.folder / "lead_positions.csv").is_file()
        return [replace(self, with_positions=True), self] if has_positions else [self]

    def rows(self, name: str) -> list[dict[str, str]]:
        with (self.folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        return [{"city": self.city, "country": self.country, "category": CATEGORY} | row for row in rows]

    @cached_property
    def labels(self) -> dict[Pair, bool]:
        return {(int(row["lead_id"]), int(row["osm_id"])): row["same"] == "1" for row in self.rows("labels")}

    @cached_property
    def findable_leads(self) -> set[int]:
        return {lead for (lead, _), is_same in self.labels.items() if is_same}

    def countries(self) -> list[str]:
        return sorted({row["country"] for row in self.rows("osm")} - {""})

    def leads(self) -> list[dict[str, object]]:
        pins = {
            row["id"]: f"https://www.google.com/maps/place/x/data=!8m2!3d{row['lat']}!4d{row['lon']}"
            for row in (self.rows("lead_positions") if self.with_positions else [])
        }
        return [
            {**row, "id": int(row["id"]), "source": "directory", "maps_link": pins.get(row["id"])}
            for row in self.rows("leads")
        ]

    def objects(self) -> list[OsmObject]:
        spots: dict[tuple[str, str], int] = {}
        objects = []
        for row in self.rows("osm"):
            if self.city:
                street, comma, number = row["address"].rpartition(", ")
                tags = {
                    "amenity": CATEGORY,
                    "addr:street": street or number,
                    "addr:housenumber": comma and number,
                }
                lat, lon = float(row["lat"]), float(row["lon"])
            else:
                tags = {"shop": row["category"] or "yes", "addr:full": row["address"]}
                tags |= {"addr:country": row["country"], "phone": row["phone"], "website": row["website"]}
                # These rows have no position, so each city gets a made-up one.
                north, east = divmod(spots.setdefault((row["country"], row["city"].lower()), len(spots)), 50)
                lat, lon = north / 2, east / 2
            tags |= {"name": row["name"], "addr:city": row["city"], "addr:postcode": row["postcode"]}
            filled = {key: value for key, value in tags.items() if value}
            objects.append(OsmObject("node", int(row["id"]), filled, lat, lon))
        return objects


SETS = (
    Places(DATA / "worldwide-overture"),
    Places(DATA / "pittsburgh-yelp", "Pittsburgh", "US"),
    Places(DATA / "edinburgh-yelp", "Edinburgh", "GB"),
    Places(DATA / "edinburgh-foursquare", "Edinburgh", "GB"),
)
