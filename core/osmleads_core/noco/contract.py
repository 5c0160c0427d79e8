"""The lead table's columns, as NocoDB's API names them and as PostgreSQL stores them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

Value = TypeVar("Value")


@dataclass(frozen=True)
class Column:
    title: str  # the key in the API's replies
    name: str  # the physical column
    ui_type: str
    db_type: str


COLUMNS: tuple[Column, ...] = (
    Column("Id", "id", "ID", "integer"),
    Column("CreatedAt", "created_at", "CreatedTime", "timestamp"),
    Column("UpdatedAt", "updated_at", "LastModifiedTime", "timestamp"),
    Column("nc_created_by", "created_by", "CreatedBy", "varchar"),
    Column("nc_updated_by", "updated_by", "LastModifiedBy", "varchar"),
    Column("nc_order", "nc_order", "Order", "numeric"),
    Column("nc_row_meta", "nc_row_meta", "Meta", "jsonb"),
    Column("job_id", "job_id", "SingleLineText", "text"),
    Column("country", "country", "SingleLineText", "text"),
    Column("country_name", "country_name", "SingleLineText", "text"),
    Column("country_code", "country_code", "SingleLineText", "text"),
    Column("job_status", "job_status", "SingleLineText", "text"),
    Column("osm_type", "osm_type", "SingleLineText", "text"),
    Column("osm_id", "osm_id", "SingleLineText", "text"),
    Column("osm_url", "osm_url", "URL", "text"),
    Column("name", "name", "SingleLineText", "text"),
    Column("category", "category", "SingleLineText", "text"),
    Column("subcategory", "subcategory", "SingleLineText", "text"),
    Column("website", "website", "URL", "text"),
    Column("phone", "phone", "PhoneNumber", "varchar"),
    Column("email", "email", "Email", "varchar"),
    Column("address", "address", "LongText", "text"),
    Column("raw_tags_json", "raw_tags_json", "LongText", "text"),
    Column("source_bbox_json", "source_bbox_json", "LongText", "text"),
    Column("scraped_at", "scraped_at", "DateTime", "timestamp"),
    Column("lead_created_at", "lead_created_at", "DateTime", "timestamp"),
    Column("lead_updated_at", "lead_updated_at", "DateTime", "timestamp"),
    Column("query_name", "query_name", "SingleLineText", "text"),
    Column("source", "source", "SingleLineText", "text"),
    Column("place_id", "place_id", "SingleLineText", "text"),
    Column("cid", "cid", "SingleLineText", "text"),
    Column("data_id", "data_id", "SingleLineText", "text"),
    Column("maps_link", "maps_link", "URL", "text"),
    Column("all_subcategories", "all_subcategories", "LongText", "text"),
    Column("categories_json", "categories_json", "LongText", "text"),
    Column("complete_address_json", "complete_address_json", "LongText", "text"),
    Column("review_count", "review_count", "Number", "bigint"),
    Column("review_rating", "review_rating", "Decimal", "numeric"),
    Column("business_status", "business_status", "SingleLineText", "text"),
    Column("price_range", "price_range", "SingleLineText", "text"),
    Column("raw_json", "raw_json", "LongText", "text"),
    Column("city", "city", "SingleLineText", "text"),
    Column("area", "area", "SingleLineText", "text"),
    Column("state_region", "state_region", "SingleLineText", "text"),
    Column("postcode", "postcode", "SingleLineText", "text"),
    Column("lead_country", "lead_country", "SingleLineText", "text"),
    Column("Enriched Luxeillum", "Enriched_Luxeillum", "Checkbox", "bool"),
    Column("foursquare_id", "foursquare_id", "SingleLineText", "text"),
    Column("__nc_deleted", "__nc_deleted", "Deleted", "boolean"),
    Column("foursquare_url", "foursquare_url", "URL", "text"),
    Column("Email Found", "Email_Found", "Checkbox", "bool"),
    Column("Blocked Luxeillum", "Blocked", "Checkbox", "bool"),
    Column("Enriched Saas", "Enriched_Saas", "Checkbox", "bool"),
    Column("query_display_name", "query_display_name", "SingleLineText", "text"),
    Column("selector_id", "selector_id", "SingleLineText", "text"),
    Column("industry_slug", "industry_slug", "SingleLineText", "text"),
    Column("Website Found by Scraper", "Website_Found_By_Scraper", "Checkbox", "bool"),
    Column("Website Last Checked At", "website_last_checked_at", "DateTime", "timestamp"),
    Column("Website Enrichment Status", "website_enrichment_status", "SingleLineText", "text"),
    Column("Website Enrichment Reason", "website_enrichment_reason", "LongText", "text"),
    Column("Website Review Candidates", "Website_Review_Candidates", "LongText", "text"),
    Column("Website Review Summary", "Website_Review_Summary", "LongText", "text"),
    Column("Website Review Status", "Website_Review_Status", "SingleLineText", "text"),
    Column("Website Review Selected URL", "Website_Review_Selected_URL", "URL", "text"),
    Column("Blocked SaaS", "Blocked_SaaS", "Checkbox", "bool"),
    Column("Offer URL", "Offer_URL", "URL", "text"),
    Column("Prospect URL", "Prospect_URL", "URL", "text"),
)

# NocoDB computes this one: it is in the API's replies and not in the table.
VIRTUAL_COLUMN = Column("Last modified time", "", "LastModifiedTime", "virtual")

BY_NAME: Mapping[str, Column] = {column.name: column for column in COLUMNS}
BY_TITLE: Mapping[str, Column] = {column.title: column for column in COLUMNS}


def by_column_names(record: Mapping[str, Value]) -> dict[str, Value]:
    """Key a record by physical column names, whether it came keyed by titles or by names.

    The virtual column is dropped. A key outside the contract stays as it is, so that a caller can notice it.
    """
    return {
        BY_TITLE[key].name if key in BY_TITLE else key: value
        for key, value in record.items()
        if key != VIRTUAL_COLUMN.title
    }
