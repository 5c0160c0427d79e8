"""What a load keeps, and how newer, repeated and older files enter the history."""

import pytest

from osmleads.demo.extracts import write_poly
from osmleads_core.sidecar.locks import region_lock
from osmleads_loader.osm import loading

pytestmark = pytest.mark.quick

SQUARE = [(7.40, 43.72), (7.45, 43.72), (7.45, 43.76), (7.40, 43.76)]


def test_a_load_keeps_businesses_closed_ones_and_watched_ids(desk):
    desk.watch("n5", "w6", "r7", "n8", "n99")

    reply = desk.month(
        "2026-01-01",
        desk.cafe("n1"),
        desk.thing("n2", shop="bakery", brand="Loaf"),
        desk.thing("n3", **{"disused:shop": "bakery"}),
        desk.thing("n4", amenity="bench"),
        desk.thing("w5", highway="residential", name="High Street"),
        desk.thing("n5"),
        desk.thing("w6", building="yes"),
        desk.thing("r7"),
        desk.thing("n8", amenity="bench"),
    )

    assert (reply.exit_code, reply.data["completeness_status"]) == (0, "complete")
    assert set(desk.live()) == {"n1", "n2", "n3", "n5", "w6", "r7", "n8"}
    assert desk.looked_for(reply.data["snapshot_id"]) == {*desk.live(), "n99"}


def test_nodes_ways_and_relations_have_a_position(desk):
    desk.watch("w4")

    desk.month(
        "2026-01-01",
        desk.cafe("n1", lat=43.731, lon=7.421),
        desk.cafe("w2", lat=43.732, lon=7.422),
        desk.cafe("r3", lat=43.733, lon=7.423),
        desk.thing("w4", lat=-0.0000004, lon=-7.424),
    )

    assert desk.live("array[lat, lon]") == {
        "n1": [43.731, 7.421],
        "w2": [43.732, 7.422],
        "r3": [43.733, 7.423],
        "w4": [-0.0000004, -7.424],
    }


def test_an_unchanged_object_keeps_its_span_and_a_changed_one_begins_another(desk):
    desk.month("2026-01-01", *map(desk.cafe, ["n1", "n2", "n3", "n4", "n5"]))
    desk.month("2026-02-01", *map(desk.cafe, ["n1", "n2", "n3", "n4", "n5"]))

    desk.month(
        "2026-03-01",
        desk.cafe("n1"),
        desk.cafe("n2", name="New"),
        desk.cafe("n3", lat=43.74),
        desk.thing("n4"),
    )

    assert desk.spans("n1") == [("2026-01-01", None)]
    for changed in ("n2", "n3", "n4"):
        assert desk.spans(changed) == [("2026-01-01", "2026-02-01"), ("2026-03-01", None)]
    assert desk.spans("n5") == [("2026-01-01", "2026-02-01")]


def test_an_object_that_returns_begins_a_new_span(desk):
    desk.month("2026-01-01", desk.cafe("n1"))
    desk.month("2026-02-01")
    desk.month("2026-03-01", desk.cafe("n1"))

    assert desk.spans("n1") == [("2026-01-01", "2026-01-01"), ("2026-03-01", None)]


def test_an_id_watched_during_the_load_was_not_looked_for(desk, monkeypatch):
    desk.watch("n7")
    read_watched = loading.read_watched

    def read_and_be_overtaken(connection):
        watched = read_watched(connection)
        desk.watch("n2")
        return watched

    monkeypatch.setattr(loading, "read_watched", read_and_be_overtaken)
    reply = desk.month("2026-01-01", desk.cafe("n1"), desk.thing("n2"))

    assert desk.looked_for(reply.data["snapshot_id"]) == {"n7"}


def test_the_same_file_again_finds_newly_watched_ids_and_counts_nothing(desk):
    file = desk.extract("2026-01-01", desk.cafe("n1"), desk.thing("n2"))
    first = desk.load(file).data["snapshot_id"]
    desk.watch("n2", "n3")
    assert desk.looked_for(first) == {"n1"}

    again = desk.load(file)

    assert (again.exit_code, again.data["snapshot_id"], again.data["outcome"]) == (0, first, "same")
    assert desk.spans("n1") == desk.spans("n2") == [("2026-01-01", None)]
    assert desk.looked_for(first) == {"n1", "n2", "n3"}
    assert len(desk.evidence()[1]) == 1
    assert "only a newer extract" in desk.last_attempt()["extract_metadata_json"]["note"]


def test_another_file_of_the_same_time_closes_no_span(desk):
    desk.month("2026-01-01", desk.cafe("n1"), desk.cafe("n2"))
    before = desk.evidence()

    assert desk.month("2026-01-01", desk.cafe("n1", name="Other")).data["outcome"] == "same"
    assert desk.evidence() == before


def test_the_same_file_under_a_later_time_is_no_new_evidence(desk):
    file = desk.extract(None, desk.cafe("n1"))
    desk.load(file, "--as-of", "2026-01-01")
    before = desk.evidence()

    assert desk.load(file, "--as-of", "2026-06-01").data["outcome"] == "same"
    assert desk.evidence() == before


def test_an_older_file_only_adds_sightings(desk):
    desk.month("2026-01-01", desk.cafe("n1"), desk.cafe("n2"), desk.cafe("n4"))
    newest = desk.month("2026-04-01", desk.cafe("n1"), desk.cafe("n4")).data["snapshot_id"]
    file = desk.extract(
        "2026-02-01", desk.cafe("n1", name="Old"), desk.cafe("n2"), desk.cafe("n3"), filler=50
    )

    reply = desk.load(file)

    assert (reply.exit_code, reply.data["is_in_sequence"]) == (0, False)
    assert "is older than" in desk.last_attempt()["extract_metadata_json"]["note"]
    assert desk.spans("n1") == desk.spans("n4") == [("2026-01-01", None)]
    assert desk.spans("n2") == [("2026-01-01", "2026-01-01")]
    assert desk.spans("n3") == [("2026-02-01", "2026-02-01")]
    assert desk.late_sightings() == [("n2", "2026-02-01")]
    assert "n3" not in desk.looked_for(newest)
    assert desk.load(file).data["snapshot_id"] == reply.data["snapshot_id"]


def test_a_polygon_given_later_revises_the_boundary_once(desk):
    file = desk.extract("2026-01-01", desk.cafe("n1"))
    hole = [(7.41, 43.73), (7.42, 43.73), (7.42, 43.74)]
    poly = write_poly(desk.folder / "monaco.poly", [SQUARE], holes=[hole])

    desk.load(file)
    desk.load(file, "--poly", poly)
    desk.load(file, "--poly", poly)
    desk.load(file)

    assert desk.sql(
        "select revision, origin, is_hole, ring @> point(7.44, 43.73) "
        "from ledger.snapshot_boundary order by 1, 3"
    ) == [(1, "header_box", False, True), (2, "polygon", False, True), (2, "polygon", True, False)]


def test_a_region_is_loaded_by_one_process_at_a_time(desk):
    with region_lock(desk.connection, "monaco"):
        reply = desk.month("2026-01-01", desk.cafe("n1"))

    assert reply.exit_code == 3
    assert desk.last_attempt() is None


def test_five_years_of_monaco_have_the_businesses_that_were_counted_apart(desk, real):
    businesses = {
        "2021-04-21": 589,
        "2022-07-19": 634,
        "2023-12-26": 701,
        "2025-02-11": 783,
        "2026-07-10": 846,
    }
    keys = {"amenity", "shop", "tourism", "office", "craft", "leisure", "healthcare"}

    for day, expected in businesses.items():
        assert desk.load(real(f"monaco-{day}")).data["outcome"] == "new"
        assert sum("name" in tags and bool(keys & set(tags)) for tags in desk.live().values()) == expected

    live = desk.live()
    assert "tourism" not in live["w507048725"], "the Miramar's building stays, without its business"
    assert "n25249199" not in live
    assert desk.sql("select count(*) from raw.osm_object where osm_type <> 'relation' and lat is null") == [
        (0,)
    ]
