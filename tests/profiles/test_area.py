"""A region's `area` limits its creates, and nothing else."""

import json
from dataclasses import replace

import pytest

from osmleads.demo.extracts import OsmObject, write_poly
from osmleads.planning.summary_text import describe_plan
from osmleads.regions.areas import publish_area
from osmleads_core.sidecar.errors import Refused, WrongCall


def square(lon, lat, half):
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    return [(round(lon + east * half, 7), round(lat + north * half, 7)) for east, north in corners]


def ring(number, lon, lat, half):
    return OsmObject("way", number, {}, lat, lon, size=half * 10_000)


def boundary(number, *members, kind="boundary"):
    return OsmObject("relation", number, {"type": kind}, 0, 0, members=members)


def created(plan):
    return {action["object"] for action in plan.actions if action["kind"] == "create"}


def test_an_area_limits_creates_and_leaves_the_leads_outside_it_current(town, replaying_programs):
    def set_area(area):
        town.configure(regions={"town": {"countries": ["MC"], "profiles": ["luxeillum"]} | area})

    def place(name, lat, /, **tags):
        town.objects[name] = replace(town.objects[town.add(name, **tags)], lat=lat, lon=7.5)

    # The area ends at latitude 43.6. The harbour's building, just beyond that, says more than its node.
    place("n1", 43.5, name="Blue Door")
    place("n2", 43.7, name="Red Lion")
    place("n3", 43.8, name="Gull's Nest", phone="+377 93 11 11 11")
    place("n4", 43.5999, name="Harbour Lights")
    place("w5", 43.6001, name="Harbour Lights", phone="+377 93 22 22 22")
    town.objects |= {"w8": ring(8, 7.5, 43.5, 0.1), "r9": boundary(9, ("w", 8, "outer"))}
    outside = town.scraped_lead("n3")
    town.retag("n3", phone="+377 93 15 27 48")
    town.snapshot()
    town.load("2026-01-01")

    set_area({"area": "relation/9"})
    with pytest.raises(Refused, match="did not look for its area, relation/9"):
        town.plan()
    summary = town.must("run", "town")["regions"]["town"]["plan"]

    actions = town.sql("select kind, osm_id, noco_record_id from ledger.action order by kind, osm_id")
    assert [tuple(row.values()) for row in actions] == [
        ("create", 1, None), ("create", 4, None), ("refresh", 3, outside),
    ]  # fmt: skip
    assert "2 businesses without a lead, outside the region's area" in describe_plan(summary)
    assert summary["coverage"]["outside_profiles"] == 0
    assert "no position inside the region's area" in town.run("explain", "node/2").stdout

    set_area({})
    assert created(town.plan()) == {"n1", "n2", "w5"}


# A town with a lake, an island in the lake, and an exclave.
TOWN, LAKE, ISLAND, EXCLAVE = (7.2, 43.5, 0.1), (7.2, 43.5, 0.05), (7.2, 43.5, 0.01), (7.5, 43.5, 0.02)
LONGITUDES = {"n1": 7.12, "n2": 7.17, "n3": 7.2, "n4": 7.4, "n5": 7.5}
ON_LAND = {"n1", "n3", "n5"}
WAYS = [ring(number, *shape) for number, shape in enumerate([TOWN, LAKE, ISLAND, EXCLAVE], 11)]
MEMBERS = [("w", 11, "outer"), ("w", 12, "inner"), ("w", 13, "outer"), ("w", 14, "outer")]


def load(atlas, time, *others):
    atlas.load(time, *(atlas.cafe(name, lon=lon) for name, lon in LONGITUDES.items()), *others)


def use(atlas, area):
    atlas.configure(regions=["east", "west"], more=f"area = '{area}'")


def wanted(atlas, region="west"):
    publish_area(atlas.workspace, atlas.connection, region)
    atlas.plan(region)
    return {name for name in LONGITUDES if atlas.built("wanted_objects", name, region)}


def test_a_file_gives_holes_and_islands_however_it_was_saved_and_only_to_its_region(atlas):
    load(atlas, "2026-01-01")
    poly = write_poly(
        atlas.folder / "a.poly", [square(*one) for one in (TOWN, ISLAND, EXCLAVE)], [square(*LAKE)]
    )
    shapes = [
        {"type": "MultiPolygon", "coordinates": [[square(*TOWN), square(*LAKE)], [square(*ISLAND)]]},
        *[{"type": "Polygon", "coordinates": [square(*EXCLAVE)]}] * 2,
        {"type": "Point", "coordinates": [7.4, 43.5]},
    ]
    features = [{"type": "Feature", "properties": {}, "geometry": shape} for shape in shapes]
    geojson = json.dumps({"type": "FeatureCollection", "features": features}, indent=1)

    for name, text in {"town.poly": poly.read_text(), "town.geojson": geojson}.items():
        (atlas.folder / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
        use(atlas, name)
        assert wanted(atlas) == ON_LAND, name

    assert atlas.standing("n2") == ("present", 0)
    atlas.load("2026-01-01", atlas.cafe("n4", lon=7.4), region="east")
    assert wanted(atlas, "east") == {"n4"}


def test_a_file_that_gives_no_polygon_is_refused_with_the_cause(atlas):
    faults = {
        None: "No such file",
        "": "is empty",
        "town\n1\n7 43\n8 43": "a ring lacks its END",
        "town\n1\n7 43\n8 43\n9 43\nEND\nEND": "no polygon that encloses anything",
        '{"type": "Point", "coordinates": [7, 43]}': "no polygon that encloses anything",
        '{"type": "Polygon", "coordinates": [[[7, 43], [8': "not valid GeoJSON",
        json.dumps({"type": "Polygon", "coordinates": [square(8e5, 5e6, 900)]}): "not degrees",
    }
    use(atlas, "town.poly")
    for text, cause in faults.items():
        if text is not None:
            (atlas.folder / "town.poly").write_text(text)
        with pytest.raises(WrongCall, match=f"town.poly .*{cause}.* Nothing was planned"):
            wanted(atlas)


def test_a_relation_that_gives_no_polygon_is_refused_with_the_cause(atlas):
    crossing = ring(15, 7.3, 43.55, 0.08)
    relations = [
        boundary(2, *MEMBERS, kind="route"),
        boundary(3, *MEMBERS, ("w", 99, "outer")),
        boundary(4, ("w", 11, "outer"), ("w", 15, "outer")),
    ]
    faults = {1: "is missing", 2: "is no boundary", 3: "is cut .* 1 of its 5 ways", 4: "is broken"}
    for number, cause in faults.items():
        use(atlas, f"relation/{number}")
        load(atlas, "2026-01-01", *WAYS, crossing, *relations)
        with pytest.raises(Refused, match=f"relation/{number}, {cause}.* Nothing was planned"):
            wanted(atlas)


def test_a_broken_relation_keeps_its_last_outline_for_two_months(atlas):
    use(atlas, "relation/1")
    load(atlas, "2026-01-01", *WAYS, boundary(1, *MEMBERS))
    assert wanted(atlas) == ON_LAND

    load(atlas, "2026-03-01", *WAYS[1:], boundary(1, *MEMBERS))
    assert wanted(atlas) == ON_LAND

    load(atlas, "2026-04-01", *WAYS[1:], boundary(1, *MEMBERS))
    with pytest.raises(Refused, match="extract of 2026-04-01"):
        wanted(atlas)

    load(atlas, "2026-05-01", *WAYS, boundary(1, MEMBERS[3]))
    assert wanted(atlas) == {"n5"}
