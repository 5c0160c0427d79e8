"""A file without a time of its own, loaded under a wrong --as-of."""

from osmleads.demo.extracts import write_extract
from tests.support.atlas import BOXES


def undated(atlas, *refs):
    cafes = [atlas.cafe(ref) for ref in refs]
    file = write_extract(atlas.folder / "undated.osm.pbf", cafes, None, BOXES["west"])
    return lambda day, *more: atlas.run("load", "osm", "west", "--file", file, "--as-of", day, *more)


def state_after(atlas, ref, *days):
    for day in days:
        atlas.load(day)
    atlas.plan()
    return atlas.standing(ref)[0]


def test_a_reload_under_a_later_date_is_told_and_restarts_the_wait(atlas):
    load = undated(atlas, "n1")
    load("2024-01-01")

    reply = load("2025-01-01")

    assert (reply["outcome"], reply["data_time"][:10]) == ("same", "2024-01-01")
    assert "--correct-date" in reply["warnings"][0]
    assert state_after(atlas, "n1", "2025-01-20", "2025-02-20") == "missing"
    assert state_after(atlas, "n1", "2025-03-20") == "stale_confirmed"


def test_a_corrected_file_counts_once_and_from_its_right_date(atlas):
    atlas.load("2023-06-01", atlas.cafe("n1"), atlas.cafe("n2"))
    load = undated(atlas, "n1")
    load("2024-01-01")

    reply = load("2025-01-01", "--correct-date")

    assert (reply["outcome"], reply["data_time"][:10]) == ("new", "2025-01-01")
    atlas.plan()
    assert atlas.standing("n2") == ("missing", 1, "too_few_snapshots")
    again = load("2025-01-01")
    assert (again["snapshot_id"], again["warnings"]) == (reply["snapshot_id"], [])
    assert state_after(atlas, "n1", "2025-01-20", "2025-02-20") == "missing"
    assert atlas.presence("n1")["last_seen_at"].year == 2025


def test_a_file_that_was_taken_for_an_older_one_becomes_the_newest(atlas):
    atlas.load("2024-12-01", atlas.cafe("n1"))
    load = undated(atlas, "n1", "n2")
    assert load("2024-01-01")["outcome"] == "older"

    assert load("2025-01-01", "--correct-date")["outcome"] == "new"

    atlas.plan()
    assert atlas.built("object_payloads", "n2")["is_live"]


def test_a_correction_after_later_loads_takes_staleness_back_at_once(atlas):
    load = undated(atlas, "n1")
    load("2024-01-01")
    assert state_after(atlas, "n1", "2025-01-20", "2025-02-20") == "stale_confirmed"

    load("2025-01-01", "--correct-date")

    assert atlas.standing("n1")[0] == state_after(atlas, "n1") == "missing"


def test_a_date_that_was_too_late_stops_counting(atlas):
    atlas.load("2025-01-01", atlas.cafe("n1"))
    atlas.load("2025-01-10")
    load = undated(atlas)
    load("2025-12-02")
    assert state_after(atlas, "n1") == "stale_confirmed"

    load("2025-02-12", "--correct-date")

    assert state_after(atlas, "n1") == "missing"


def test_only_a_date_that_was_typed_can_be_corrected(atlas):
    atlas.load("2025-01-01")
    dated = ["load", "osm", "west", "--file", atlas.folder / "extract1.osm.pbf", "--correct-date"]

    assert atlas.run(*dated)["exit_code"] == 2
    assert "header's time cannot be corrected" in atlas.run(*dated, "--as-of", "2025-02-01")["error"]
    assert "no date to correct" in undated(atlas)("2025-02-01", "--correct-date")["error"]
