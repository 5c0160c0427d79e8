import csv

import pytest

from osmleads.dbt.rules import shipped_project
from osmleads_core.noco.contract import COLUMNS
from osmleads_writer import fields

pytestmark = pytest.mark.quick


def seed(name):
    with (shipped_project() / "seeds" / "ownership" / name).open() as file:
        return list(csv.DictReader(file))


def owned_by(*owners):
    return {row["column_name"] for row in seed("field_ownership.csv") if row["owner"] in owners}


def test_the_ownership_seed_holds_every_column_of_the_contract():
    listed = [(row["column_name"], row["title"]) for row in seed("field_ownership.csv")]

    assert listed == [(column.name, column.title) for column in COLUMNS]


def test_every_workflow_column_is_a_marker():
    assert {row["column_name"] for row in seed("workflow_markers.csv")} == owned_by("workflow")


def test_the_writer_refreshes_and_creates_with_no_other_columns_than_these():
    business = {"name", "category", "subcategory", "website", "phone", "email", "business_status"}
    place = {
        "address",
        "city",
        "area",
        "state_region",
        "postcode",
        "lead_country",
        "osm_type",
        "osm_id",
        "osm_url",
    }
    riding = {"raw_tags_json", "source_bbox_json", "job_status", "scraped_at", "lead_updated_at"}
    run = {"source", "job_id", "lead_created_at", "country", "country_name", "country_code"}
    query = {"query_name", "query_display_name", "selector_id", "industry_slug", "all_subcategories"}

    assert set(fields.WRITABLE["refresh"]) == business | place | riding
    assert set(fields.WRITABLE["create"]) == business | place | riding | run | query
