"""A person's word lifts two holds, and nothing else."""

import pytest

HELD, STALE = ("missing", 2, "vanished_together"), ("stale_confirmed", 2)


@pytest.fixture
def atlas(atlas, monkeypatch):
    """It has built its own part of the shared rules."""
    monkeypatch.setattr("osmleads.regions.confirming_gone.ensure_shared", lambda *_: None)
    return atlas


def confirm(atlas, *arguments):
    return atlas.run("region", "confirm-gone", "west", *arguments, "--by", "tester")


def mall(atlas, first=1, lon=7.2):
    return [atlas.cafe(f"n{number}", lon=lon, north_m=number) for number in range(first, first + 7)]


def test_a_crowd_is_listed_confirmed_and_taken_back(atlas):
    atlas.load("2025-01-01", *mall(atlas), *mall(atlas, 11, lon=7.3), atlas.cafe("n99", lon=7.1))
    assert "osmleads plan west" in confirm(atlas, "--all")["error"]
    atlas.load("2025-02-01")
    atlas.plan()
    assert atlas.run("region", "uncertain", "west")["unconfirmed"] == 14
    assert "node/1  Cafe n1  43.50001, 7.20000  last seen 2025-01-01" in atlas.printed(
        "region", "uncertain", "west"
    )
    assert [confirm(atlas, *call)["exit_code"] for call in ([], ["n1", "--all"], ["n1", "n99"])] == [2, 2, 3]

    assert [confirm(atlas, "n1", "--crowd", 300)["changed"] for _ in range(2)] == [7, 0]

    atlas.plan()
    assert atlas.standing("n7") == ("missing", 1, "too_few_snapshots", "too_recent")
    atlas.load("2025-04-01")
    atlas.plan()
    assert (atlas.standing("n7"), atlas.standing("n11")) == (STALE, HELD)
    assert atlas.presence("n7")["extract_metadata_json"]["confirmed_by"] == "tester"

    assert confirm(atlas, "n7", "--clear")["changed"] == 1

    assert atlas.presence("n7")["source_presence_state"] == "missing"
    atlas.plan()
    assert (atlas.standing("n7"), atlas.standing("n6")) == (HELD, STALE)


@pytest.mark.parametrize("filler", [1000, 10], ids=["complete", "partial"])
def test_a_confirmation_lapses_when_the_object_is_seen_again(atlas, filler):
    atlas.load("2025-01-01", *mall(atlas))
    atlas.load("2025-02-01")
    atlas.plan()
    assert confirm(atlas, "--all")["changed"] == 7

    atlas.load("2025-03-01", *mall(atlas), filler=filler)
    atlas.load("2025-04-01")
    atlas.load("2025-06-01")
    atlas.plan()

    assert atlas.standing("n1")[::2] == ("missing", "vanished_together")
    assert confirm(atlas, "--all")["changed"] == 7
    atlas.plan()
    assert atlas.standing("n1")[0] == "stale_confirmed"


def test_it_lifts_no_position_but_not_a_border_that_moved(atlas):
    atlas.load("2025-01-01", atlas.cafe("r1"), *mall(atlas, lon=7.5))
    atlas.sql("update raw.osm_span set lat = null, lon = null where osm_type = 'relation'")
    for day in ("2025-02-01", "2025-04-01"):
        atlas.load(day, box=(7.0, 43.0, 7.4, 44.0))
    atlas.plan()
    assert atlas.standing("r1") == ("missing", 2, "no_position")

    assert confirm(atlas, "r1", "n1", "--crowd", 50)["changed"] == 8

    atlas.plan()
    assert (atlas.standing("r1"), atlas.standing("n1")) == (STALE, ("missing", 2, "outside_boundary"))


def test_taking_a_confirmation_back_stops_an_approved_delete(noco_town):
    town = noco_town
    town.add("n1", name="Shop 1")
    for number in range(2, 8):
        town.add(f"n{number}", name=f"Shop {number}", near="n1", metres=number, shop="books")
    kept, deleted = town.scraped_lead("n1"), town.scraped_lead("n2")
    town.load("2025-01-01")
    town.remove(*town.objects)
    town.load("2025-02-01")
    town.month("2025-04-01")
    town.must("region", "confirm-gone", "town", "n1", "--crowd", 100, "--by", "tester")
    plan = town.must("plan", "town")
    assert plan["actions"]["delete"] == 2
    town.approve(plan["plan_id"], "delete")

    town.must("region", "confirm-gone", "town", "n1", "--clear", "--by", "tester")

    town.run("apply", plan["plan_id"])
    town.snapshot()
    assert town.sql("select id from raw.lead where id in (%s, %s)", [kept, deleted]) == [{"id": kept}]
