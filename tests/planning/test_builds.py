"""A region's models last for one plan. Only the caches last longer, and they change no decision."""

from types import SimpleNamespace

import pytest

from osmleads.api import fetch_relationships, is_safe_to_delete_noco_lead
from osmleads.planning import plan
from tests.support.stories import told

CACHES = {"normalized_leads", "payload_keys", "name_signatures"}


def tables(town, schema):
    rows = town.sql("select tablename from pg_tables where schemaname like %s", [schema])
    return {row["tablename"] for row in rows}


@pytest.fixture(scope="module")
def story(story_town):
    town = story_town
    town.add("n1", name="Anchor", phone="+377 93 00 00 01")
    town.add("n2", name="Bellevue", website="bellevue.mc", phone="+377 93 20 20 20")
    town.add("n3", name="Crossing")
    town.add("n4", name="Douane", website="douane.mc")
    town.add("w4", name="Douane", near="n4")
    row = {"source": "gmaps", "country": "MC", "city": "Monaco", "category": "cafe"}
    renamed = town.lead(**row, name="Nobody")
    scraped = town.scraped_lead("n1")
    town.month("2026-01-01")
    town.retag("n1", phone="+377 93 00 00 02")
    town.retag("n3", amenity="bench")
    town.table.update(renamed, name="Bellevue", website="bellevue.mc", phone="93202020")
    town.snapshot()
    town.load("2026-02-01")
    return SimpleNamespace(town=town, renamed=renamed, scraped=scraped, cached=town.plan(report_only=True))


def test_a_plan_leaves_the_caches_and_none_of_its_regions_models(story):
    assert tables(story.town, "ops_r_%") == set()
    assert tables(story.town, "ops_shared") >= CACHES


def test_the_steps_of_matching_are_dropped_before_the_results_are_read(story):
    left = set()

    plan(
        story.town.workspace,
        "town",
        report_only=True,
        on_build=lambda *_: left.update(tables(story.town, "ops_r_town")),
    )

    assert {"actions", "candidates"} <= left
    assert not {"pair_features", "token_blocks"} & left


def test_the_blocks_of_matching_are_dropped_while_the_build_goes_on(story):
    story.town.build()
    left = tables(story.town, "ops_r_town")
    story.town.sql("drop schema ops_r_town cascade")

    assert "pair_features" in left
    assert not {"lead_names", "token_blocks"} & left


def test_explain_knows_what_the_dropped_build_held_back(story):
    assert story.town.must("explain", "w4")["held"] == [
        {"region": "town", "kind": "create", "holds": ["mapped twice"]}
    ]
    assert "It is on the map twice: also as Douane (node/4)." in told(story.town, "w4")[0]
    assert "It is on the map twice: also as Douane (way/4)." in told(story.town, "n4")[0]


def test_a_second_month_sees_what_changed_on_either_side(story):
    assert story.cached.object_of(story.renamed) == "n2"
    assert story.cached.changes_for(story.scraped) == {"phone": "+377 93 00 00 02"}
    assert story.cached.actions_for("n3") == []


@pytest.mark.parametrize("cache", ["normalized_leads", "payload_keys"])
def test_a_full_plan_trusts_no_cache(story, cache):
    story.town.sql(f"update ops_shared.{cache} set site_keys = '{{}}'")
    assert story.town.plan(report_only=True).object_of(story.renamed) is None

    full = story.town.plan(report_only=True, full=True)

    assert full.summary["report_hash"] == story.cached.summary["report_hash"]


def test_prune_drops_the_caches_and_the_next_plan_is_the_same(story):
    story.town.must("prune", "--drop-builds")
    relationships = fetch_relationships(story.scraped, config=story.town.config)
    answer = is_safe_to_delete_noco_lead(relationships["live_record"], relationships)

    assert answer["decision"] == "protected", "its object is still on the map"
    assert tables(story.town, "ops_shared") & CACHES == set()
    assert story.town.must("explain", story.scraped)["mapping"]["osm_id"] == 1
    assert story.town.plan(report_only=True).summary["report_hash"] == story.cached.summary["report_hash"]
