"""What a load stores about an object's surroundings. A `size` of 10 is a square of about 200 m."""

import math
import random

import numpy as np
import osmium
import pytest

from osmleads.demo.extracts import OsmObject
from osmleads_core.sidecar.server import ANALYST
from osmleads_loader.osm import batches
from osmleads_loader.osm.blocks import way_boxes
from tests.extracts.test_unreadable_tags import spoilt

pytestmark = pytest.mark.quick

LAT, LON = 43.73, 7.42
CAFE = {"amenity": "cafe", "name": "Blue Door"}
HOUSE = {"building": "yes", "addr:street": "Rue Haute", "addr:housenumber": "7"}


def at(name, tags, east=0, **details):
    """`east` is in metres."""
    kind = {"n": "node", "w": "way", "r": "relation"}[name[0]]
    lon = LON + east / 111_195 / math.cos(math.radians(LAT))
    return OsmObject(kind, int(name[1:]), tags, LAT, lon, **details)


def admin(name, level=8, **more):
    return {"boundary": "administrative", "admin_level": str(level), "name": name} | more


def stored(desk):
    rows = desk.sql(
        """
        select left(osm_type, 1) || osm_id, surroundings, surroundings_hash, md5(surroundings::text)::uuid
        from raw.osm_span left join raw.osm_surroundings using (surroundings_hash)
        order by first_seen_at
        """
    )
    assert [row[2] for row in rows] == [row[3] for row in rows]
    return {row[0]: row[1] for row in rows}


def named(desk, part):
    """The landmarks of each object that has this part."""
    found = {name: around[part] for name, around in stored(desk).items() if around and part in around}
    return {
        name: [one["osm"] for one in value] if isinstance(value, list) else value["osm"]
        for name, value in found.items()
    }


@pytest.mark.parametrize("suffix", [".osm.pbf", ".osm"])
def test_each_part_keeps_its_own_tags(desk, suffix):
    town = admin('L\'Île "A\\B",\t=%', place="town", **{"name:en": "Isle"})
    resort = {"leisure": "resort", "name": "Palms", "phone": "1", "contact:email": "a@b.example"}
    extract = desk.extract(
        None,
        at("n1", {"tourism": "chalet", "name:de": "Hütte"}),
        at("n2", {"place": "village", "name": "Marlowby", "population": "9"}, east=300),
        at("n3", CAFE, east=2_000_000),
        at("w1", HOUSE | {"roof:shape": "flat"}),
        at("w2", resort | {"stars": "4"}, size=10),
        at("r1", town | {"wikidata": "Q1"}, size=100),
        at(
            "r2", {"type": "associatedStreet", "name": "Rue X", "addr:city": "Y"}, members=[("w", 1, "house")]
        ),
        suffix=suffix,
    )
    desk.load(extract, "--as-of", "2026-01-01")

    assert stored(desk)["n3"] is None
    assert stored(desk)["n1"] == {
        "boundaries": [{"osm": "relation/1", "tags": {key: town[key] for key in town.keys() - {"boundary"}}}],
        "places": [{"osm": "node/2", "tags": {"place": "village", "name": "Marlowby"}}],
        "building": {"osm": "way/1", "tags": {"addr:street": "Rue Haute", "addr:housenumber": "7"}},
        "street": {"osm": "relation/2", "tags": {"name": "Rue X", "addr:city": "Y"}},
        "grounds": [{"osm": "way/2", "tags": resort}],
    }


def test_boundaries_have_holes_and_exclaves_and_come_smallest_first(desk, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BLOCKS", 1)
    rings = [
        at("w1", {}, size=100),
        at("w2", {}, size=50),
        at("w3", {}, size=10),
        at("w4", {}, 5000, size=10),
    ]
    members = [("w", 1, "outer"), ("w", 2, "inner"), ("w", 3, "outer"), ("w", 4, ""), ("n", 99, "label")]
    desk.month(
        "2026-01-01",
        *rings,
        *(at(f"n{number}", CAFE, east) for number, east in enumerate([0, 300, 600, 2000, 5000], start=1)),
        at("r1", admin("County", 6), members=members),
        at("r2", admin("Town"), members=members),
        at("w5", admin("State", 4), size=1000),
        at("r3", admin("Cut open"), members=[("w", 1, "outer"), ("w", 99, "outer")]),
        at("r4", admin("Country", 2), size=2000),
        at("r5", admin("No level", "8;9"), size=2000),
        at("r6", admin("Parish", boundary="religious_administration"), size=2000),
    )

    inside, outside = ["relation/2", "relation/1", "way/5"], ["way/5"]
    assert named(desk, "boundaries") == {
        "n1": inside,
        "n2": outside,
        "n3": inside,
        "n4": outside,
        "n5": inside,
    }


def test_a_place_is_the_nearest_of_its_kind_within_reach_and_in_the_country(desk):
    desk.month(
        "2026-01-01",
        at("n1", CAFE),
        at("n2", {"place": "village", "name": "Far"}, -3900),
        at("n3", {"place": "village", "name": "Near"}, -3000),
        at("n4", {"place": "village", "name": "Abroad"}, 1000),
        at("n5", {"place": "village"}, 10),
        at("n6", {"place": "hamlet", "name": "Out of reach"}, -1600),
        at("n7", {"place": "locality", "name": "Of no listed kind"}),
        at("w1", {"place": "suburb", "name": "Drawn"}, -900),
        at("r1", admin("Monaco", 2, **{"ISO3166-1": "MC"}), -4000, size=550),
        at("r2", admin("France", 2, **{"ISO3166-1": "FR"}), 1400, size=100),
    )

    assert named(desk, "places") == {"n1": ["way/1", "node/3"]}


def test_a_building_street_or_grounds_holds_what_is_smaller_and_needs_it(desk):
    hotel, street = {"tourism": "hotel", "name": "Palms"}, {"type": "street", "name": "Rue X"}
    desk.month(
        "2026-01-01",
        at("w1", HOUSE, size=20),
        at("w2", HOUSE, size=2),
        at("w3", {"building": "yes"}, size=1),
        at("n1", CAFE),
        at("n2", CAFE | {"addr:place": "Marlowby", "addr:housenumber": "1"}),
        at("w4", CAFE | {"building": "yes", "addr:street": "Rue Haute"}, 100),
        at("w5", {"leisure": "park", "name": "Green"}, size=30),
        at("w6", {}, 1000, size=10),
        at("w7", {}, 1000, size=2),
        at("r1", HOUSE | {"type": "multipolygon"}, members=[("w", 6, "outer"), ("w", 7, "inner")]),
        at("n3", CAFE, 1000),
        at("n4", CAFE, 1050),
        at("r2", street, members=[("w", 2, "house"), ("n", 3, ""), ("w", 5, "street")]),
        at("r3", street, members=[("n", 1, "address"), ("r", 1, "house")]),
        at("w8", hotel, 2000, size=10),
        at("w9", hotel, 2000, size=2),
        at("n5", hotel, 2000),
        at("n6", CAFE, 2000),
    )

    assert named(desk, "building") == {"n1": "way/2", "w4": "way/1", "n4": "relation/1"}
    assert named(desk, "street") == {"n1": "relation/3", "n3": "relation/2", "n4": "relation/3"}
    assert named(desk, "grounds") == {"n5": ["way/9", "way/8"], "w9": ["way/8"]}


def test_broken_outlines_and_the_antimeridian_fail_no_load(desk):
    house, town = "building=yes,addr:housenumber=1", "boundary=administrative,admin_level=8,name=Town"
    lines = f"""n1 x179.9 y-17
        n2 x-179.9 y-17
        n3 x-179.9 y-16
        n4 x179.9 y-16
        n5 x179.999 y-16.5 Tamenity=cafe,name=East
        n6 x179 y-16.5 Tamenity=cafe,name=Inland
        n7 x-179.999 y-16.5 Tplace=village,name=West
        n8 x178 y-17
        n9 x178 y-16
        w1 T{town} Nn1,n2,n3,n4,n1
        w2 T{house} Nn8,n4,n1,n9,n8
        w3 T{house} Nn8,n1,n99,n9,n8
        w4 T{house} N
        w5 T{house} Nn8,n1,n4,n9
        r1 T{town},ISO3166-1=FJ Mw2@outer,w2@inner,w4@outer
        r2 T{town} Mw5@outer,r2@subarea
        r3 T{town} M
        r4 Ttype=associatedStreet,name=Empty M
    """
    path = desk.folder / "odd.osm.pbf"
    with osmium.SimpleWriter(path) as writer:
        text = "\n".join(line.strip() for line in lines.splitlines()).encode()
        osmium.apply(osmium.io.Reader(osmium.io.FileBuffer(text, "opl")), writer)
    desk.configure(countries=["FJ"])

    assert desk.load(path, "--as-of", "2026-01-01").exit_code == 0
    west = {"osm": "node/7", "tags": {"place": "village", "name": "West"}}
    assert stored(desk) == {"n5": {"places": [west]}, "n6": None}


def test_an_unreadable_tag_is_left_out_and_an_unreadable_object_keeps_its_surroundings(desk):
    objects = [
        at("n1", CAFE),
        at("n2", CAFE | {"note": "Odd XYZ"}),
        at("w1", HOUSE | {"addr:city": "Odd XYZ"}),
    ]
    desk.month("2026-01-01", *objects)
    before = stored(desk)

    assert spoilt(desk, "2026-02-01", objects, "Odd XYZ", b"Odd\xffXYZ").exit_code == 0
    assert stored(desk)["n1"]["building"]["tags"].keys() == {"addr:street", "addr:housenumber"}
    assert stored(desk)["n2"] == before["n2"]


def test_new_surroundings_open_no_span_and_spare_the_others(desk):
    stays, far, goes = at("n1", CAFE), at("n2", CAFE, 900), at("n3", CAFE)
    desk.month("2026-02-01", stays, far, goes, at("w1", HOUSE), at("w9", HOUSE, 900))
    written = "select xmin::text from raw.osm_span where osm_id = 2"
    before = desk.sql(written)

    march = desk.extract("2026-03-01", stays, far, at("w2", HOUSE), at("w9", HOUSE, 900))
    desk.load(march)
    desk.month("2026-01-01", stays, at("n4", CAFE), at("w3", HOUSE))

    expected = {"n1": "way/2", "n2": "way/9", "n3": "way/1", "n4": "way/3"}
    assert named(desk, "building") == expected
    assert (desk.spans("n1"), desk.sql(written)) == ([("2026-02-01", None)], before)

    desk.sql("update raw.osm_span set surroundings_hash = null where last_seen_at is null")
    assert desk.load(march).data["outcome"] == "same"
    assert named(desk, "building") == expected


def test_a_partial_snapshot_brings_its_surroundings_when_accepted_and_blanks_none(desk):
    cafes = [at("n1", CAFE), at("n2", CAFE, 900)]
    desk.month("2026-01-01", *cafes, at("w1", HOUSE), at("w9", HOUSE, 900))
    partial = desk.month("2026-02-01", *cafes, at("w2", HOUSE), filler=100)
    assert named(desk, "building") == {"n1": "way/1", "n2": "way/9"}

    assert desk.run("accept-snapshot", partial.data["snapshot_id"], "--by", "Ann").exit_code == 0
    assert named(desk, "building") == {"n1": "way/2", "n2": "way/9"}


def test_an_analyst_may_read_them(desk):
    assert desk.sql("select has_table_privilege(%s, 'raw.osm_surroundings', 'select')", ANALYST) == [(True,)]


def test_the_boxes_of_ways_are_those_of_their_nodes(tmp_path):
    chance = random.Random(1)
    ways = [
        [(round(chance.uniform(-180, 180), 7), round(chance.uniform(-90, 90), 7)) for _ in range(nodes)]
        for nodes in chance.choices([1, 2, 5, 200], k=100)
    ]
    text = "".join(
        f"w{number} Tname={'x' * number * 2} N{','.join(f'n1x{lon:.7f}y{lat:.7f}' for lon, lat in way)}\n"
        for number, way in enumerate(ways, start=1)
    ).encode()
    path = tmp_path / "ways.pbf"
    with osmium.SimpleWriter(osmium.io.File(str(path), "pbf,locations_on_ways=true")) as writer:
        osmium.apply(osmium.io.Reader(osmium.io.FileBuffer(text, "opl")), writer)

    ids, boxes = way_boxes(next(iter(batches.Batches(path))))

    assert ids.tolist() == list(range(1, 101))
    assert boxes.tolist() == [[*np.min(way, axis=0), *np.max(way, axis=0)] for way in ways]
