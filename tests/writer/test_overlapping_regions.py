"""Two regions plan before either applies, and a business still becomes one lead."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from osmleads.jobs.applying import apply_plan
from tests.support.writing import cafe, new_stage

BRANCHES = 30


def beside(shop, metres, **changes):
    return replace(shop, lat=shop.lat + metres / 111_000, **changes)


def branch(number, **tags):
    return cafe(
        number, name="Brioche Dorée", brand="Brioche Dorée", website="https://briochedoree.fr/", **tags
    )


@pytest.fixture(scope="module")
def story(request):
    stage = new_stage(request)
    shared, node, own, just_scraped = cafe(1), cafe(2), cafe(5), branch(6)
    building = beside(node, 15, type="way", id=20, tags={"amenity": "cafe", "name": node.tags["name"]})
    # Just south-west of a corner of four cells, and the same business 25 m away, just north-east of it.
    corner = replace(branch(100), lat=46.4999, lon=1.9999)
    across = replace(corner, type="way", id=200, lat=46.5001, lon=2.0001)
    here = [shared, node, corner, *map(branch, range(901, 901 + 3 * BRANCHES, 3))]
    next_door = [shared, building, across, just_scraped, own, *map(branch, range(451, 451 + BRANCHES))]
    stage.load(here, days_ago=1)
    stage.load(next_door, days_ago=1, region="next_door")
    first, second = stage.plan(), stage.plan("next_door")
    stage.approve("create", len(here), first)
    osm_ids = {action["id"]: action["osm_id"] for action in stage.approve("create", len(next_door), second)}
    tags = just_scraped.tags
    stage.scraper.create(
        source="gmaps", name="Brioche Doree", phone=tags["phone"], address=f"7 {tags['addr:street']}"
    )
    stage.sql("""
        create sequence public.comparisons;
        alter function ops_shared.rival_reason rename to uncounted;
        create function ops_shared.rival_reason(jsonb, jsonb, boolean) returns text language sql
        return (select ops_shared.uncounted($1, $2, $3) from nextval('public.comparisons'))
    """)
    skips = apply_plan(stage.workspace, None).skips.values()
    skipped = {osm_ids[note.action_id]: note.reason for note in skips}
    return SimpleNamespace(stage=stage, skipped=skipped, wanted=here + next_door[4:])


def test_what_an_overlapping_region_or_a_scraper_has_created_is_skipped(story):
    created = story.stage.noco_sql("select osm_id::int from {leads} where source = 'OSM' order by 1")

    assert story.skipped == {1: "already_mapped", 20: "duplicate", 200: "duplicate", 6: "duplicate"}
    assert [row["osm_id"] for row in created] == sorted(each.id for each in story.wanted)


def test_a_branch_is_compared_with_its_neighbours_and_not_with_the_whole_chain(story):
    [counted] = story.stage.sql("select last_value, is_called from public.comparisons")

    # The scraped row has no position, so it alone is compared with the branches of both regions.
    assert counted["is_called"] and counted["last_value"] < 3 * BRANCHES
