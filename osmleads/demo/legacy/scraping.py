"""What the three scrapers send for one extract."""

import random
from dataclasses import dataclass, replace

from osmleads.demo.businesses import Extract, Selection, is_selected
from osmleads.demo.extracts import OsmObject
from osmleads.demo.legacy.other_scrapers import (
    foursquare_record,
    google_record,
    invented_name,
    invented_phone,
    invented_site,
)
from osmleads.demo.legacy.rates import Rates
from osmleads.demo.legacy.table import LegacyTable, Origin, Visit
from osmleads.demo.old_scraper import HOSPITALITY, scraped_record

MANY_JOBS: Selection = {
    "amenity": (*HOSPITALITY["amenity"], "fast_food", "ice_cream", "bank", "pharmacy", "dentist", "clinic"),
    "tourism": (*HOSPITALITY["tourism"], "apartment", "museum"),
    "shop": (),
    "office": (),
    "craft": (),
}


@dataclass(frozen=True)
class Scrapers:
    table: LegacyTable
    rates: Rates
    jobs: Selection
    country: str

    def first_visit(self, extract: Extract) -> None:
        """All three scrape the place. Half of Google's rows are older than OSM's, and half younger."""
        objects = self._selected(extract)
        listed = {name: item for name, item in objects.items() if item.tags.get("name") and item.lat}
        google = [visit for name in listed for visit in self._on_google(name, extract)]
        abroad = [visit for name in objects for visit in self._abroad(name, extract)]
        self.table.sync([*google[::2], *abroad[::2]])
        self.table.sync([self._on_osm(name, extract) for name in objects])
        foursquare = [visit for name in listed for visit in self._on_foursquare(name, extract)]
        self.table.sync([*google[1::2], *abroad[1::2], *foursquare])

    def revisit(self, extract: Extract) -> None:
        """The OSM scraper covers a part of the place again."""
        self.table.sync(
            [
                self._on_osm(name, extract)
                for name in self._selected(extract)
                if self.rates.dice("revisit", name, extract.time).random() < self.rates.revisited
            ]
        )

    def _selected(self, extract: Extract) -> dict[str, OsmObject]:
        return {name: item for name, item in extract.objects.items() if is_selected(item.tags, self.jobs)}

    def _record(self, item: OsmObject, extract: Extract, country: str = "") -> dict[str, str]:
        country = country or self.country
        record = scraped_record(item, country, country)
        # Each job searched for one keyword.
        taxonomy = dict.fromkeys(("query_name", "selector_id", "industry_slug"), record["category"])
        taxonomy["query_display_name"] = record["category"].replace("_", " ").capitalize()
        times = dict.fromkeys(("scraped_at", "lead_created_at", "lead_updated_at"), f"{extract.time:%FT%TZ}")
        return record | taxonomy | times

    def _on_osm(self, name: str, extract: Extract) -> Visit:
        dice, record = (
            self.rates.dice("osm", name, extract.time),
            self._record(extract.objects[name], extract),
        )
        if dice.random() < self.rates.blank_tags:
            record["raw_tags_json"] = ""
        return Visit(record, Origin(name, extract.time), dice.random() >= self.rates.sent_without_lookup)

    def _on_google(self, name: str, extract: Extract) -> list[Visit]:
        dice, item = self.rates.dice("google", name), extract.objects[name]
        visits = []
        if dice.random() < self.rates.on_google:
            record = google_record(item, self._record(item, extract), dice)
            visits.append(Visit(record, Origin(name, extract.time)))
        if dice.random() < self.rates.neighbour_only_on_google:
            neighbour = _invented(item, dice)
            visits.append(Visit(google_record(neighbour, self._record(neighbour, extract), dice), None))
        return visits

    def _on_foursquare(self, name: str, extract: Extract) -> list[Visit]:
        dice, item = self.rates.dice("foursquare", name), extract.objects[name]
        if dice.random() >= self.rates.on_foursquare:
            return []
        return [Visit(foursquare_record(item, self._record(item, extract), dice), Origin(name, extract.time))]

    def _abroad(self, name: str, extract: Extract) -> list[Visit]:
        """An object of another type and country with the same number, which the lookup takes for this one."""
        dice, item = self.rates.dice("abroad", name), extract.objects[name]
        if dice.random() >= self.rates.id_shared_abroad:
            return []
        stranger = replace(
            _invented(item, dice), type="way" if item.type == "node" else "node", lat=-41, lon=174
        )
        return [Visit(self._record(stranger, extract, "New Zealand"), None)]


def _invented(item: OsmObject, dice: random.Random) -> OsmObject:
    name = invented_name(dice)
    contacts = {"website": invented_site(name, dice), "phone": invented_phone(dice)}
    return replace(item, tags={"amenity": "restaurant", "name": name, **contacts})
