"""What the writer may send. No plan widens these lists."""

from collections.abc import Mapping
from typing import Any

from osmleads_core.noco.contract import BY_NAME, COLUMNS

_REFRESHED = (
    *("name", "category", "subcategory", "website", "phone", "email", "business_status"),
    *("address", "city", "area", "state_region", "postcode", "lead_country"),
    *("raw_tags_json", "source_bbox_json", "job_status", "scraped_at", "lead_updated_at"),
)
# A refresh only fills these where they are blank, with the lead's own object; its undo blanks them again.
_IDENTITY = ("osm_type", "osm_id", "osm_url")
_SET_ONCE = (
    *("source", "job_id", "country", "country_name", "country_code"),
    *("query_name", "query_display_name", "selector_id", "industry_slug"),
    *("all_subcategories", "lead_created_at"),
)
_KEPT_BY_NOCODB = (
    "id",
    "created_at",
    "updated_at",
    "created_by",
    "updated_by",
    "nc_row_meta",
    "__nc_deleted",
)

WRITABLE: Mapping[str, tuple[str, ...]] = {
    "create": _REFRESHED + _IDENTITY + _SET_ONCE,
    "refresh": _REFRESHED + _IDENTITY,
    "delete": (),
    "restore": tuple(column.name for column in COLUMNS if column.name not in _KEPT_BY_NOCODB),
}


def request_row(kind: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Values under the API's names. The guards refuse a plan with other fields before it gets here."""
    if forbidden := set(values) - set(WRITABLE[kind]):
        raise ValueError(f"A {kind} may not write {sorted(forbidden)}")
    return {BY_NAME[name].title: value for name, value in values.items()}
