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


def test_the_writers_own_list_agrees_with_the_seed():
    refreshable = owned_by("source_value", "source_id", "source_tags", "ride_along")

    assert set(fields.WRITABLE["refresh"]) == refreshable
    assert set(fields.WRITABLE["create"]) == refreshable | owned_by("bookkeeping") | {"all_subcategories"}
