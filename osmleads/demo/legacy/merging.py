"""How the scrapers find a row for a record, and what they then change in it."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

Record = Mapping[str, Any]

# `osm_id` is looked up without its type, so node 123 finds the row of way 123.
DIRECT_FIELDS = (
    *("email", "data_id", "place_id", "cid", "maps_link", "osm_id", "osm_url"),
    *("foursquare_id", "foursquare_url"),
)
SMART_FIELDS = (
    *("name", "category", "subcategory", "website", "phone", "email", "address"),
    *("city", "area", "state_region", "postcode", "lead_country"),
)
_ALWAYS = ("job_status", "scraped_at", "lead_updated_at")
_MERGED_JSON = ("raw_tags_json", "source_bbox_json")
_GROWING = ("review_count", "review_rating")


def lookup_keys(record: Record) -> Iterator[tuple[str, ...]]:
    """In the order of the lookup: an id or the email, then the phone with the name, site or address."""
    yield from ((field, record[field]) for field in DIRECT_FIELDS if record.get(field))
    if phone := re.sub(r"\D", "", record.get("phone") or ""):
        for field in ("name", "website", "address"):
            if value := re.sub(r"^https?://(www\.)?|\W", "", (record.get(field) or "").lower()):
                yield "phone", phone, field, value


def merged_changes(row: Record, record: Record) -> dict[str, Any]:
    """The columns that a visit sends. A blank never replaces a value."""
    merged = {field: _merged(field, row.get(field), value) for field, value in record.items() if value}
    return {field: value for field, value in merged.items() if value != row.get(field)}


def _merged(field: str, held: Any, incoming: Any) -> Any:
    if not held or field in _ALWAYS:
        return incoming
    if field in _MERGED_JSON:
        return json.dumps(json.loads(held) | json.loads(incoming), ensure_ascii=False, separators=(",", ":"))
    if field == "all_subcategories":
        return " | ".join(dict.fromkeys([*held.split(" | "), *incoming.split(" | ")]))
    if field in _GROWING:
        return incoming if incoming > float(held) else held
    # The real score is not published. Here the longer value is the better one.
    return incoming if field in SMART_FIELDS and len(incoming) > len(held) else held
