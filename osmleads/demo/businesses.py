"""The businesses of an extract, and which of them are one. Plain Python, apart from the product's rules."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from functools import cached_property
from urllib.parse import unquote

import osmium

from osmleads.demo.extracts import OsmObject
from osmleads.demo.old_scraper import BUSINESS_KEYS, scraped_record
from osmleads_loader.osm.files import OsmFile, damage_reported

# Values by key; no values mean any.
Selection = Mapping[str, tuple[str, ...]]

NEAR_METRES = 100
ALIKE = 0.8
_TYPES = {"n": "node", "w": "way", "r": "relation"}
_ARTICLES = {"the", "le", "la", "les", "l", "de", "du", "des", "d", "il", "el", "and", "et"}
_TRADES = {"hotel", "restaurant", "cafe", "bar", "pub", "boutique"}
_METRES_A_DEGREE = 111_200


@dataclass(frozen=True)
class Extract:
    time: datetime
    # By names such as node/1. A relation has no position: its latitude and longitude are 0.
    objects: Mapping[str, OsmObject]

    @cached_property
    def values(self) -> dict[str, dict[str, str]]:
        """What the old scraper would write for each object."""
        return {name: scraped_record(item, "", "") for name, item in self.objects.items()}

    def is_open(self, name: str) -> bool:
        values = self.values.get(name)
        return (
            values is not None
            and values["category"] not in ("", "vacant")
            and not _is_shut(self.objects[name])
        )


def read_extract(file: OsmFile, selection: Selection | None = None) -> Extract:
    """Without a selection, every object that has a business key."""
    assert file.data_time is not None
    selection = selection or dict.fromkeys(BUSINESS_KEYS, ())
    reader = osmium.FileProcessor(file.for_osmium()).with_locations()
    objects = {}
    with damage_reported(file.path):
        for item in reader.with_filter(osmium.filter.KeyFilter(*selection)):
            if is_selected(tags := dict(item.tags), selection):
                osm_type = _TYPES[item.type_str()]
                objects[f"{osm_type}/{item.id}"] = OsmObject(osm_type, item.id, tags, *_position(item))
    return Extract(file.data_time, objects)


def is_selected(tags: Mapping[str, str], selection: Selection) -> bool:
    return any(key in tags and (not values or tags[key] in values) for key, values in selection.items())


def names_alike(one: str, other: str) -> bool:
    """One has all the other's words, or they are spelt nearly alike. Articles and "hotel" do not count."""
    a, b = _words(one), _words(other)
    if not a or not b:
        return False
    return (
        set(a) <= set(b) or set(b) <= set(a) or SequenceMatcher(None, "".join(a), "".join(b)).ratio() >= ALIKE
    )


def is_same_tenant(before: Mapping[str, str], after: Mapping[str, str]) -> bool:
    """Of one object's values at two times. Where a name is lacking, the trade decides."""
    if before["name"] and after["name"]:
        return names_alike(before["name"], after["name"])
    return before["category"] == after["category"]


def is_same_business(one: OsmObject, other: OsmObject) -> bool:
    """Of two objects: alike in name, under one business key, and near or with one site or phone."""
    if not names_alike(one.tags.get("name", ""), other.tags.get("name", "")):
        return False
    if not any(key in one.tags and key in other.tags for key in BUSINESS_KEYS):
        return False
    if not one.lat or not other.lat or _metres(one, other) <= NEAR_METRES:
        return True
    a, b = scraped_record(one, "", ""), scraped_record(other, "", "")
    return "brand" not in one.tags and any(
        a[field] and a[field] == b[field] for field in ("website", "phone")
    )


def plain(field: str, value: str | None) -> frozenset[str]:
    """A value without its format. Of a list of sites, the first."""
    text = (value or "").strip()
    if field == "address":
        return frozenset(re.findall(r"\w+", text.casefold()))
    if field == "website":
        text = re.sub(
            r"^https?://(www\.)?|/(?=\?)|/?(#.*)?$", "", unquote(text).partition(";")[0].strip().lower()
        )
    elif field == "phone":
        text = re.sub(r"\D", "", text)
    return frozenset([text] if text else [])


def _is_shut(item: OsmObject) -> bool:
    return any(item.tags.get(key) == "yes" for key in ("disused", "abandoned", "closed"))


def _position(item: object) -> tuple[float, float]:
    if isinstance(item, osmium.osm.Node):
        places = [item.location]
    else:
        places = [node.location for node in item.nodes] if isinstance(item, osmium.osm.Way) else []
    if not (known := [place for place in places if place.valid()]):
        return 0, 0
    return sum(place.lat for place in known) / len(known), sum(place.lon for place in known) / len(known)


def _words(name: str) -> list[str]:
    plain = "".join(sign for sign in unicodedata.normalize("NFKD", name) if not unicodedata.combining(sign))
    words = re.findall(r"\w+", plain.casefold())
    return [word for word in words if word not in _ARTICLES | _TRADES] or words


def _metres(one: OsmObject, other: OsmObject) -> float:
    east = (one.lon - other.lon) * math.cos(math.radians(one.lat))
    return math.hypot(one.lat - other.lat, east) * _METRES_A_DEGREE
