"""Which objects of an extract say where another one is, and which of their tags are kept."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from osmleads_loader.osm.blocks import TYPES, Ids
from osmleads_loader.osm.boundary import Point
from osmleads_loader.osm.elements import Element

ADDRESS_KEYS = ("addr:housenumber", "addr:street", "addr:place", "addr:full")
LANDMARK_KEYS = ("boundary", "place", "tourism", "leisure")
"""Every landmark has one of these and a name, except buildings and streets."""

_LODGINGS = "resort|hotel|motel|camp_site|caravan_site|guest_house|hostel|chalet|apartment"
_is_boundary = re.compile(r",boundary=administrative(?:,|$)").search
_is_grounds = re.compile(rf",(?:leisure=resort|tourism=(?:{_LODGINGS}))(?:,|$)").search
_is_street = re.compile(r",type=(?:associatedStreet|street)(?:,|$)").search
_HOUSES = {kind: re.compile(rf"{kind[0]}([0-9]{{1,14}})@(?:house|address)?(?=,|$)") for kind in TYPES}
_KEPT_KEYS: dict[str, Callable[[str], object]] = {
    "boundaries": re.compile("admin_level|name|name:en|place").fullmatch,
    "places": re.compile("place|name|name:en").fullmatch,
    "building": re.compile("addr:.*").fullmatch,
    "street": re.compile("name|addr:.*").fullmatch,
    "grounds": re.compile("name|name:en|tourism|leisure|website|phone|email|url|contact:.*").fullmatch,
}
_LOWEST_LEVEL = 3
_encode = json.JSONEncoder(ensure_ascii=False).encode


@dataclass
class Landmarks:
    """Those that a scan has met. Buildings that are ways are too many, and stay in its file of ways."""

    reach_m: Mapping[str, float]
    """For each kind of place."""
    places: list[tuple[Element, Point]] = field(default_factory=list)
    streets: list[Element] = field(default_factory=list)
    outlined: dict[str, list[Element]] = field(default_factory=lambda: {"way": [], "relation": []})

    def note(self, element: Element, centre: Callable[[Element], Point | None]) -> None:
        kind = element.tag("place")
        is_place = kind in self.reach_m and element.type != "relation" and _is_named(element)
        if is_place and (position := centre(element)):
            self.places.append((element, position))
        if element.type == "node":
            return
        if element.type == "relation" and _is_street(element.tags):
            if any(map(element.tag, ("name", *ADDRESS_KEYS))):
                self.streets.append(element)
        elif (
            admin_level(element)
            or is_grounds(element)
            or (element.type == "relation" and is_building(element))
        ):
            self.outlined[element.type].append(element)


def admin_level(element: Element) -> int | None:
    """Of a named boundary below the country's."""
    if _is_boundary(element.tags) and _is_named(element):
        level = element.tag("admin_level")
        if re.fullmatch("[0-9]{1,2}", level) and int(level) >= _LOWEST_LEVEL:
            return int(level)
    return None


def is_grounds(element: Element) -> bool:
    return bool(_is_grounds(element.tags) and _is_named(element))


def is_building(element: Element) -> bool:
    """With an address."""
    return element.tag("building") not in ("", "no") and any(map(element.tag, ADDRESS_KEYS))


def house_ids(street: Element, kind: str) -> Ids:
    return np.array(_HOUSES[kind].findall(street.geometry), np.int64)


def lacks_address(element: Element) -> bool:
    tags = element.tags
    return ",addr:housenumber=" not in tags or (",addr:street=" not in tags and ",addr:place=" not in tags)


def described(element: Element, part: str) -> str:
    """As PostgreSQL prints it from `jsonb`."""
    tags = element.readable_tags()
    told = {key: tags[key] for key in _kept_keys(part, *tags)}
    return f'{{"osm": "{element.type}/{element.id}", "tags": {_encode(told)}}}'


def _is_named(element: Element) -> bool:
    return bool(element.tag("name") or element.tag("name:en"))


@lru_cache(4096)
def _kept_keys(part: str, *keys: str) -> list[str]:
    """`jsonb` has short keys first."""
    return sorted(filter(_KEPT_KEYS[part], keys), key=lambda key: (len(key.encode()), key))
