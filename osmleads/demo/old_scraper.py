"""Rows as the scraper that osmleads replaces made them, to fill the demo's table and the tests' tables."""

import json
from collections.abc import Iterator, Mapping

import osmium

from osmleads.demo.extracts import OsmObject

BUSINESS_KEYS = ("amenity", "shop", "tourism", "office", "craft", "leisure", "healthcare")
SCRAPED_AT = "2021-01-01T08:00:00Z"
HOSPITALITY = {
    "amenity": ("restaurant", "cafe", "bar", "pub", "nightclub"),
    "tourism": ("hotel", "motel", "guest_house", "hostel"),
}


def scrape(extract: osmium.io.File) -> Iterator[OsmObject]:
    """The named objects of its hospitality job. It kept no positions."""
    wanted = osmium.filter.TagFilter(
        *((key, value) for key, values in HOSPITALITY.items() for value in values)
    )
    for item in osmium.FileProcessor(extract).with_filter(wanted):
        tags = dict(item.tags)
        if _first(tags, "name"):
            osm_type = {"n": "node", "w": "way", "r": "relation"}[item.type_str()]
            yield OsmObject(osm_type, item.id, tags, lat=0, lon=0)


def scraped_record(item: OsmObject, country_code: str, country_name: str) -> dict[str, str]:
    tags = item.tags
    website = _first(tags, "website", "contact:website")
    city = _first(tags, "addr:city", "addr:town", "addr:village", "addr:municipality", "addr:hamlet")
    street = " ".join(filter(None, [_first(tags, "addr:housenumber"), _first(tags, "addr:street")]))
    is_closed = any(key.startswith(("disused:", "abandoned:")) for key in tags)
    return {
        "query_name": "hospitality",
        "query_display_name": "Hospitality",
        "selector_id": "hospitality",
        "industry_slug": "hospitality",
        "source": "OSM",
        "job_id": "old-scraper",
        "country": country_name,
        "country_name": country_name,
        "country_code": country_code.lower(),
        "job_status": "completed",
        "osm_type": item.type,
        "osm_id": str(item.id),
        "osm_url": f"https://www.openstreetmap.org/{item.type}/{item.id}",
        "name": _first(tags, "name"),
        "category": _first(tags, *BUSINESS_KEYS),
        "subcategory": _first(tags, "cuisine", "tourism:type", "brand", "operator"),
        "all_subcategories": "",
        "website": website if "://" in website or not website else f"https://{website}",
        "phone": _first(tags, "phone", "contact:phone"),
        "email": _first(tags, "email", "contact:email").lower(),
        "business_status": "CLOSED" if is_closed else "",
        "address": _first(tags, "addr:full")
        or ", ".join(filter(None, [street, city, tags.get("addr:postcode")])),
        "city": city,
        "area": _first(tags, "addr:suburb", "addr:district", "addr:neighbourhood", "addr:county"),
        "state_region": _first(tags, "addr:state", "addr:province", "addr:region", "addr:state_district"),
        "postcode": _first(tags, "addr:postcode"),
        "lead_country": _first(tags, "addr:country", "is_in:country"),
        "raw_tags_json": json.dumps(dict(tags), ensure_ascii=False, separators=(",", ":")),
        "source_bbox_json": "{}",
        "scraped_at": SCRAPED_AT,
        "lead_created_at": SCRAPED_AT,
        "lead_updated_at": SCRAPED_AT,
    }


def _first(tags: Mapping[str, str], *keys: str) -> str:
    return next((value for key in keys if (value := tags.get(key, "").strip())), "")
