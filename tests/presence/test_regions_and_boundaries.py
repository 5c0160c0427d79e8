"""Overlapping regions and moving borders. West and east overlap from 7.4 to 7.6 degrees east."""

import pytest

SHRUNKEN_WEST = (7.0, 43.0, 7.3, 44.0)


def vanish(atlas, *objects, region="west", **details):
    """Seen in January, and lacking long enough to be stale."""
    atlas.load("2025-01-01", *objects, region=region, **details)
    atlas.load("2025-02-01", region=region, **details)
    atlas.load("2025-04-01", region=region, **details)


def test_counts_and_wait_run_from_the_last_sighting_in_any_region(atlas):
    on_the_border = atlas.cafe("n1", lon=7.5)
    vanish(atlas, on_the_border)
    atlas.load("2025-03-01", on_the_border, region="east")
    atlas.load("2025-04-01", region="east")
    atlas.load("2025-06-01", region="east")

    atlas.plan()
    atlas.plan("east")

    assert atlas.standing("n1") == ("missing", 2, "too_few_snapshots", "too_recent")
    assert atlas.standing("n1", "east") == ("missing", 2, "awaiting_region")


@pytest.mark.parametrize("boundary", ["polygon", "header"])
def test_a_boundary_is_read_from_a_polygon_or_from_the_header(atlas, boundary):
    atlas.load("2025-01-01", atlas.cafe("n1", lon=7.35), atlas.cafe("n2", lon=7.25), boundary=boundary)
    for day in ("2025-02-01", "2025-04-01"):
        atlas.load(day, box=SHRUNKEN_WEST, boundary=boundary)

    atlas.plan()

    assert atlas.standing("n1") == ("missing", 2, "outside_boundary")
    assert atlas.presence("n1")["completeness_status"] == "unknown"
    assert atlas.standing("n2") == ("stale_confirmed", 2)


def test_a_hole_in_the_polygon_is_outside(atlas):
    vanish(atlas, atlas.cafe("n1", lon=7.15), atlas.cafe("n2", lon=7.25), holes=[(7.1, 43.4, 7.2, 43.6)])

    atlas.plan()

    assert atlas.standing("n1") == ("missing", 2, "outside_boundary")
    assert atlas.standing("n2") == ("stale_confirmed", 2)


def test_without_a_boundary_nothing_is_stale_until_one_is_loaded(atlas):
    vanish(atlas, atlas.cafe("n1"), boundary=None)

    atlas.plan()
    assert atlas.standing("n1") == ("missing", 2, "no_boundary")

    atlas.load("2025-04-01")
    atlas.plan()
    assert atlas.standing("n1") == ("stale_confirmed", 2)


def test_a_retired_region_is_not_waited_for_until_it_is_reinstated(atlas):
    on_the_border = atlas.cafe("n1", lon=7.5)
    atlas.load("2025-01-01", on_the_border, region="east")
    vanish(atlas, on_the_border)

    assert atlas.run("region", "retire", "east", "--by", "tester")["changed"]
    assert not atlas.run("region", "retire", "east", "--by", "tester")["changed"]
    atlas.plan()
    assert atlas.standing("n1") == ("stale_confirmed", 2)

    assert "in use again" in atlas.printed("region", "reinstate", "east", "--by", "tester")
    atlas.plan()
    assert atlas.standing("n1") == ("missing", 2, "present_in_other_region")


def test_a_region_that_left_the_settings_is_waited_for_until_it_retires(atlas):
    atlas.load("2024-12-01", region="east")
    vanish(atlas, atlas.cafe("n1", lon=7.5))
    atlas.configure(regions=["west"])

    atlas.plan()
    assert atlas.standing("n1") == ("missing", 2, "awaiting_region")

    atlas.run("region", "retire", "east", "--by", "tester")
    atlas.plan()
    assert atlas.standing("n1") == ("stale_confirmed", 2)


def test_a_canonical_region_narrows_who_is_asked_and_does_nothing_else(atlas):
    lingering, outside, fresh = (atlas.cafe(f"n{n}", lon=lon) for n, lon in enumerate((7.45, 7.7, 7.55), 1))
    vanish(atlas, lingering, outside, fresh)
    atlas.load("2025-01-01", lingering, outside, fresh, region="east")
    atlas.load("2025-03-20", fresh, region="east")

    reply = atlas.run("region", "assign", "node/1", "n2", "N3", "n1", "--to", "west", "--by", "tester")
    atlas.plan()
    assert (reply["objects"], reply["changed"]) == (3, 3)
    assert atlas.standing("n1") == ("stale_confirmed", 2)
    assert atlas.standing("n2") == ("missing", 2, "outside_boundary")
    assert atlas.standing("n3") == ("missing", 2, "too_few_snapshots", "too_recent")

    atlas.run("region", "assign", "https://www.openstreetmap.org/node/1", "--clear", "--by", "tester")
    atlas.plan()
    assert atlas.standing("n1") == ("missing", 2, "awaiting_region")


def test_a_wrong_call_about_regions_changes_nothing_and_says_why(atlas):
    atlas.load("2025-01-01", atlas.cafe("n1"))

    for call, exit_code, words in [
        ("retire north --by tester", 2, "has no region north"),
        ("assign n1 n2 --to west --by tester", 2, "No region has seen node/2"),
        ("assign cafe --to west --by tester", 2, "write it as node/123"),
        ("assign n1 --to east --by tester", 3, "east has no complete snapshot"),
        ("assign n1 --to west --clear --by tester", 2, "either --to REGION or --clear"),
        ("assign n1 --to west --by=", 2, "--by"),
    ]:
        reply = atlas.run("region", *call.split())
        assert (reply["exit_code"], words in reply["error"]) == (exit_code, True), reply

    assert (
        atlas.sql("select id from ledger.canonical_region union select id from ledger.region_decision") == []
    )
