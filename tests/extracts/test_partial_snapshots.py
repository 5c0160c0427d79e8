"""A file that has shrunk counts only when a person accepts it."""

import pytest

from osmleads_loader.osm.files import inspect_file
from osmleads_loader.osm.snapshots import Snapshot
from osmleads_loader.osm.validation import shortfall

pytestmark = pytest.mark.quick


def accept(desk, reply, by="tester"):
    return desk.run("accept-snapshot", reply.data["snapshot_id"], "--by", by, "--reason", "Redrawn")


@pytest.mark.parametrize(
    ("nodes", "relations", "is_partial"),
    [(890_001, 10_000, False), (890_000, 10_000, True), (990_000, 9_001, False), (990_000, 9_000, True)],
)
def test_ten_percent_fewer_objects_or_relations_are_partial(desk, nodes, relations, is_partial):
    before = {"counts": {"node": 990_000, "way": 0, "relation": 10_000}}
    last = Snapshot("monaco-1", "monaco", "complete", None, True, 0, [], before)
    file = inspect_file(desk.extract("2026-01-01"))

    fault = shortfall(file, {"node": nodes, "way": 0, "relation": relations}, last, is_older=False)

    assert bool(fault) == is_partial


def test_a_shrunken_file_counts_once_it_is_accepted(desk):
    desk.month("2026-01-01", desk.cafe("n1"), desk.cafe("n2"), desk.cafe("n3"))
    desk.month("2026-02-01", desk.cafe("n1"), desk.cafe("n2"))
    before = desk.evidence()
    file = desk.extract("2026-03-01", desk.cafe("n1"), desk.cafe("n3"), desk.cafe("n4"), filler=700)

    shrunken = desk.load(file)
    desk.watch("n9")

    assert (shrunken.exit_code, shrunken.data["completeness_status"]) == (1, "partial")
    assert "osmleads accept-snapshot monaco-3 --by NAME" in shrunken.said
    assert desk.evidence() == before
    assert desk.late_sightings() == [("n3", "2026-03-01")]

    assert accept(desk, shrunken, by=" ").exit_code == 2
    assert accept(desk, shrunken).exit_code == 0

    assert set(desk.live()) == {"n1", "n3", "n4"}
    assert desk.spans("n2") == [("2026-01-01", "2026-02-01")]
    assert "n9" not in desk.looked_for("monaco-3")
    assert desk.late_sightings() == desk.sql("select * from raw.osm_staged") == []
    assert (desk.last_attempt()["accepted_by"], desk.last_attempt()["is_in_sequence"]) == ("tester", True)
    assert accept(desk, shrunken).exit_code == 3
    assert desk.load(file).data["snapshot_id"] == "monaco-3"
    assert desk.month("2026-04-01", desk.cafe("n1"), filler=700).exit_code == 0


@pytest.mark.parametrize("filler", [1000, 600], ids=["by a complete one", "by a partial one"])
def test_an_overtaken_snapshot_cannot_be_accepted(desk, filler):
    desk.month("2026-01-01", desk.cafe("n1"))
    shrunken = desk.month("2026-02-01", desk.cafe("n1"), filler=700)
    desk.month("2026-03-01", desk.cafe("n1"), filler=filler)
    before = desk.evidence()

    reply = accept(desk, shrunken)

    assert reply.exit_code == 3
    assert "go on with monaco-3" in reply.said
    assert desk.evidence() == before
    assert desk.sql("select * from raw.osm_staged where snapshot_id = 'monaco-2'") == []


def test_an_object_last_seen_in_a_partial_file_has_that_sighting_once_it_is_gone(desk):
    desk.month("2026-01-01", desk.cafe("n1"), desk.cafe("n2"), desk.cafe("n3"))
    desk.month("2026-02-20", desk.cafe("n1"), desk.cafe("n2"), desk.cafe("n3"), filler=700)
    desk.month("2026-02-25", desk.cafe("n1"), desk.cafe("n3"), filler=700)

    desk.month("2026-03-01", desk.cafe("n3"))

    assert sorted(desk.late_sightings()) == [("n1", "2026-02-25"), ("n2", "2026-02-20")]
    assert desk.sql("select * from raw.osm_staged") == []


def test_a_first_file_that_ends_with_a_full_block_of_nodes_is_partial(desk):
    cafes = [desk.cafe(f"n{number}") for number in range(1, 8001)]

    reply = desk.month("2026-01-01", *cafes, filler=0)

    assert reply.data["completeness_status"] == "partial"
    assert desk.live() == {}
    assert accept(desk, reply).exit_code == 0


def test_a_first_file_of_chosen_places_needs_no_ways(desk):
    assert desk.month("2026-01-01", desk.cafe("n1"), filler=0).data["completeness_status"] == "complete"


def test_an_unknown_snapshot_is_a_wrong_call(desk):
    assert desk.run("accept-snapshot", "monaco-7", "--by", "tester").exit_code == 2
