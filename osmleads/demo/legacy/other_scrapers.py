"""Google's and Foursquare's records of a business: much as in OSM, in their own words and formats."""

import json
import random
import re
from collections.abc import Mapping
from typing import Any

from osmleads.demo.extracts import OsmObject

# Some 25 m.
_OFFSET = 0.0002
# What a row of any scraper takes from its job.
_JOB_FIELDS = (
    *("query_name", "country", "country_name", "job_status", "source_bbox_json", "scraped_at"),
    *("lead_created_at", "lead_updated_at"),
)


def google_record(item: OsmObject, in_osm: Mapping[str, str], dice: random.Random) -> dict[str, Any]:
    """`in_osm` is the old scraper's record of the object."""
    record, (lat, lon) = _listing(in_osm, dice), _near(item, dice)
    cid = str(dice.getrandbits(63))
    return record | {
        "source": "gmaps",
        "job_id": "gmaps-scraper",
        "place_id": f"ChIJ{dice.getrandbits(92):023x}",
        "cid": cid,
        "data_id": f"0x{dice.getrandbits(60):x}:0x{int(cid):x}",
        "maps_link": f"https://maps.google.com/?cid={cid}",
        "email": in_osm["email"] if dice.random() < 0.5 else "",
        "review_count": dice.randint(1, 900),
        "review_rating": dice.randint(30, 50) / 10,
        # Google's scraper spells it so.
        "raw_json": json.dumps({"title": record["name"], "latitude": lat, "longtitude": lon}),
    }


def foursquare_record(item: OsmObject, in_osm: Mapping[str, str], dice: random.Random) -> dict[str, Any]:
    record, (lat, lon) = _listing(in_osm, dice), _near(item, dice)
    venue = f"{dice.getrandbits(96):024x}"
    return record | {
        "source": "foursquare",
        "job_id": "foursquare-scraper",
        "foursquare_id": venue,
        "foursquare_url": f"https://foursquare.com/v/{venue}",
        "business_status": "OPERATIONAL",
        "price_range": "$" * dice.randint(1, 4),
        "raw_json": json.dumps({"geocodes": {"main": {"latitude": lat, "longitude": lon}}}),
    }


def invented_site(name: str, dice: random.Random) -> str:
    return f"https://{re.sub('[^a-z]', '', name.lower())[:30]}{dice.randrange(1000)}.example"


def invented_phone(dice: random.Random) -> str:
    """Of a range that the United Kingdom keeps for fiction."""
    return f"+44 7700 900{dice.randrange(1000):03}"


def invented_name(dice: random.Random) -> str:
    return "".join(dice.choice("bdfglmnprstv") + dice.choice("aeiou") for _ in range(4)).title()


def _listing(in_osm: Mapping[str, str], dice: random.Random) -> dict[str, Any]:
    """They often know a site or phone that OSM lacks, and often add a word to the name."""
    category = in_osm["category"].replace("_", " ").capitalize()
    name = f"{in_osm['name']} {category}" if dice.random() < 0.3 else in_osm["name"]
    if in_osm["website"]:
        website = in_osm["website"] + dice.choice(["", "/", "/?utm_source=listing"]) * (
            "?" not in in_osm["website"]
        )
    else:
        website = invented_site(name, dice) if dice.random() < 0.5 else ""
    phone = in_osm["phone"].partition(";")[0] or (invented_phone(dice) if dice.random() < 0.8 else "")
    place = {field: in_osm[field] for field in ("city", "postcode")}
    street = in_osm["address"].partition(",")[0]
    return {
        **{field: in_osm[field] for field in _JOB_FIELDS},
        **place,
        "name": name,
        "category": category,
        "all_subcategories": category,
        "categories_json": json.dumps([category]),
        "website": website,
        "phone": phone,
        "address": ", ".join(filter(None, [street, " ".join(reversed(place.values())).strip()])),
        "complete_address_json": json.dumps({"street": street, **place}),
    }


def _near(item: OsmObject, dice: random.Random) -> tuple[float, float]:
    lat, lon = (round(degrees + dice.uniform(-_OFFSET, _OFFSET), 6) for degrees in (item.lat, item.lon))
    return lat, lon
