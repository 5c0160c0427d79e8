"""The twin of production's table, from `init` through Monaco's five extracts. docs/coverage.md has the method."""

import pytest

from benchmarks.twin.walk import Walk
from osmleads.demo.legacy.rates import Rates
from tests.support.sandbox import Noco


@pytest.fixture(scope="module")
def figures(sandbox, shared_data, tmp_path_factory):
    Noco(sandbox).empty()
    extracts = list((shared_data / "osm").glob("monaco-*.pbf"))
    return Walk(sandbox, tmp_path_factory.mktemp("twin"), extracts, Rates()).run()


def test_the_table_is_untidy_and_doctor_accepts_its_settings(figures):
    quirks = ("revisited", "nameless", "blank raw_tags_json", "one of several rows", "merged across sources")

    assert all(figures.table[quirk] >= 5 for quirk in (*quirks, "source gmaps", "source foursquare"))
    assert figures.doctor_passed


def test_nobodys_value_is_lost(figures):
    assert figures.owned_values > 500
    assert figures.lost == []


def test_no_live_business_is_deleted_or_closed(figures):
    assert figures.live_but_retired == 0


def test_nine_in_ten_changed_fields_are_refreshed(figures):
    assert figures.refreshed.done >= 0.9 * figures.refreshed.due > 90


def test_nine_in_ten_ended_businesses_are_deleted_or_closed(figures):
    assert figures.retired.done >= 0.9 * figures.retired.due > 15
