"""Rows as the scraper that osmleads replaces made them, to fill the demo's table and the tests' tables."""

import json
import re
from collections.abc import Mapping

import ada_url

from osmleads.demo.extracts import OsmObject

BUSINESS_KEYS = ("amenity", "tourism", "shop", "office", "craft", "healthcare", "leisure", "sport")
AREA_KEYS = ("suburb", "district", "city_district", "neighbourhood", "neighborhood", "quarter", "county")
ENDINGS = ("abandoned", "disused", "demolished", "razed")
SCRAPED_AT = "2021-01-01T08:00:00Z"
HOSPITALITY = {
    "amenity": ("restaurant", "cafe", "bar", "pub", "nightclub"),
    "tourism": ("hotel", "motel", "guest_house", "hostel"),
}


def scraped_record(item: OsmObject, typed_country: str, country_name: str) -> dict[str, str]:
    tags = item.tags
    place = {
        "area": _first(tags, *(f"addr:{key}" for key in AREA_KEYS)),
        "city": _first(tags, "addr:city", "addr:town", "addr:village", "addr:municipality", "addr:hamlet"),
        "state_region": _first(tags, "addr:state", "addr:province", "addr:region", "addr:state_district"),
        "postcode": _first(tags, "addr:postcode"),
        "lead_country": _first(tags, "addr:country", "is_in:country"),
    }
    street = " ".join(filter(None, [tags.get("addr:housenumber"), tags.get("addr:street")]))
    south, west = round(item.lat - 0.05, 1), round(item.lon - 0.05, 1)
    box = {"south": south, "west": west, "north": round(south + 0.1, 1), "east": round(west + 0.1, 1)}
    return place | {
        "query_name": "hospitality",
        "query_display_name": "Hospitality",
        "selector_id": "hospitality",
        "industry_slug": "hospitality",
        "source": "OSM",
        "job_id": "old-scraper",
        "country": typed_country,
        "country_name": country_name,
        "country_code": "",
        "job_status": "completed",
        "osm_type": item.type,
        "osm_id": str(item.id),
        "osm_url": f"https://www.openstreetmap.org/{item.type}/{item.id}",
        "name": tags.get("name", ""),
        "category": _untrimmed(tags, *BUSINESS_KEYS),
        "subcategory": _untrimmed(tags, "cuisine", "tourism:type", "brand", "operator"),
        "all_subcategories": "",
        "website": scraped_website(_untrimmed(tags, "website", "contact:website")),
        "phone": _untrimmed(tags, "phone", "contact:phone").strip(),
        "email": _untrimmed(tags, "email", "contact:email").strip().lower(),
        "business_status": "CLOSED" if _has_ended(tags) else "",
        "address": tags.get("addr:full") or ", ".join(filter(None, [street, *place.values()])),
        "raw_tags_json": _json(tags),
        "source_bbox_json": _json(box),
        "scraped_at": SCRAPED_AT,
        "lead_created_at": SCRAPED_AT,
        "lead_updated_at": SCRAPED_AT,
    }


def scraped_website(tag: str) -> str:
    """The tag after a WHATWG URL parser, or a blank where that refuses it."""
    written = tag.strip()
    try:
        url = ada_url.URL(written if re.match("https?://", written, re.IGNORECASE) else f"https://{written}")
    except ValueError:
        return ""
    url.hash = ""
    return url.href.removesuffix("/")


def _has_ended(tags: Mapping[str, str]) -> bool:
    return (
        any(_first(tags, key).lower() in ("yes", "true", "1") for key in ENDINGS)
        or _first(tags, "closed").lower() == "yes"
        or any(key.startswith(f"{ending}:") for key in tags for ending in ENDINGS)
    )


def _first(tags: Mapping[str, str], *keys: str) -> str:
    return next((value for key in keys if (value := tags.get(key, "").strip())), "")


def _untrimmed(tags: Mapping[str, str], *keys: str) -> str:
    return next((tags[key] for key in keys if tags.get(key)), "")


def _json(value: Mapping[str, object]) -> str:
    return json.dumps(dict(value), ensure_ascii=False, separators=(",", ":"))
