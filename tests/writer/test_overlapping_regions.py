"""Two regions plan before either applies, and a business still becomes one lead."""

from dataclasses import replace

from osmleads.jobs.applying import apply_plan
from tests.support.writing import cafe, new_stage


def beside(shop, metres, **changes):
    return replace(shop, lat=shop.lat + metres / 111_000, **changes)


def branch(number, **tags):
    return cafe(
        number, name="Brioche Dorée", brand="Brioche Dorée", website="https://briochedoree.fr/", **tags
    )


def test_what_an_overlapping_region_has_created_is_skipped(request):
    stage = new_stage(request)
    shared, node, first_branch, other_branch, own = cafe(1), cafe(2), branch(3), branch(4), cafe(5)
    building = beside(node, 15, type="way", id=20, tags={"amenity": "cafe", "name": node.tags["name"]})
    just_scraped = branch(6)
    stage.load([shared, node, first_branch], days_ago=1)
    stage.load([shared, building, other_branch, own, just_scraped], days_ago=1, region="next_door")
    here, next_door = stage.plan(), stage.plan("next_door")
    stage.approve("create", 3, here)
    actions = {action["id"]: action["osm_id"] for action in stage.approve("create", 5, next_door)}
    phone = just_scraped.tags["phone"]
    stage.scraper.create(
        source="gmaps", name="Brioche Doree", phone=phone, address=f"7 {just_scraped.tags['addr:street']}"
    )

    result = apply_plan(stage.workspace, None)

    assert {actions[note.action_id]: note.reason for note in result.skips.values()} == {
        shared.id: "already_mapped",
        building.id: "duplicate",
        just_scraped.id: "duplicate",
    }
    created = stage.noco_sql("select osm_id from {leads} where source = 'OSM' order by 1")
    assert [row["osm_id"] for row in created] == ["1", "2", "3", "4", "5"]


def test_a_branch_is_compared_with_its_neighbours_and_not_with_the_whole_chain(request):
    stage, count = new_stage(request), 30
    # Just south-west of a corner of four cells, and the same business 25 m away, just north-east of it.
    node = replace(branch(100), lat=46.4999, lon=1.9999)
    building = replace(node, type="way", id=200, lat=46.5001, lon=2.0001)
    stage.load([node, *map(branch, range(1, 3 * count, 3))], days_ago=1)
    stage.load([building, *map(branch, range(451, 451 + count))], days_ago=1, region="next_door")
    here, next_door = stage.plan(), stage.plan("next_door")
    stage.approve("create", count + 1, here)
    stage.approve("create", count + 1, next_door)
    stage.apply(here)
    stage.sql("""
        create sequence public.comparisons;
        alter function ops_shared.rival_reason rename to uncounted;
        create function ops_shared.rival_reason(jsonb, jsonb, boolean) returns text language sql
        return (select ops_shared.uncounted($1, $2, $3) from nextval('public.comparisons'))
    """)

    result = stage.apply(next_door)

    [counted] = stage.sql("select last_value, is_called from public.comparisons")
    assert (result.applied, result.skipped_by_reason) == (count, {"duplicate": 1})
    assert counted["is_called"] and counted["last_value"] < count
