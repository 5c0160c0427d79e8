"""What the tags say about a business, which payload stands, and what a plan records."""

import pytest
from psycopg.types.json import Jsonb

from osmleads_core.sidecar.errors import Refused


@pytest.fixture(scope="module")
def ask(new_atlas):
    def call(function, tags, more=""):
        pairs = dict(tag.split("=") for tag in tags.split(", ") if tag)
        return atlas.sql(f"select {function}(%s{more}) as answer", Jsonb(pairs))[0]["answer"]

    with new_atlas() as atlas:
        yield call


@pytest.mark.parametrize(
    "tags",
    [
        "disused:amenity=cafe",
        "was:shop=bakery, building=yes",
        "abandoned:tourism=hotel",
        "demolished:amenity=pub",
        "shop=vacant",
        "shop=no, was:shop=bakery",
        "amenity=cafe, disused=yes",
        "amenity=cafe, opening_hours=closed",
        "amenity=cafe, opening_hours=Off",
        "amenity=cafe, disused:amenity=cafe",
        "amenity=cafe, name=Blue Door (CLOSED)",
    ],
)
def test_a_closed_business_is_recognised(ask, tags):
    assert ask("lifecycle", tags, ", null")["state"] == "ended"


@pytest.mark.parametrize(
    "tags",
    [
        "",
        "building=yes",
        "amenity=cafe, disused=no",
        "amenity=cafe, opening_hours=Mo-Sa 09:00-18:00; Su closed",
        "amenity=cafe, disused:shop=bakery",
        "amenity=cafe, shop=vacant",
        "amenity=cafe, was:amenity=cafe",
        "amenity=cafe, disused:amenity=cafe, name=Blue Door, disused:name=Red Door",
        "disused:railway=station",
        "shop=clothes, name=Closed, brand=Closed",
    ],
)
def test_an_earlier_tenant_or_a_day_off_closes_nothing(ask, tags):
    assert ask("lifecycle", tags, ", null") is None


def test_name_and_category_follow_the_order_of_their_keys(ask):
    assert ask("business_name", "name= , brand=Costa") == "Costa"
    assert ask("business_name", "operator=Costa") is None
    assert ask("business_category", "tourism=museum, amenity=bar") == "bar"
    assert ask("business_category", "tourism=hotel, amenity=bar") == "hotel"
    assert ask("business_category", "shop=vacant, amenity=no, office=it") == "it"
    assert ask("business_categories", "shop=tea, amenity=cafe; bar, craft=tea") == ["cafe", "bar", "tea"]


def test_an_object_that_loses_its_business_tags_stays_present_and_remembers_them(atlas):
    atlas.load("2025-01-01", atlas.cafe("w1", name="Miramar"), atlas.cafe("n2"), atlas.cafe("n3"))
    atlas.load(
        "2025-02-01", atlas.thing("w1", building="yes"), atlas.cafe("n2"), atlas.cafe("n3", disused="yes")
    )

    atlas.plan()

    stripped, living, closed = (atlas.built("object_payloads", ref) for ref in ("w1", "n2", "n3"))
    assert atlas.standing("w1") == atlas.standing("n3") == ("present", 0)
    assert (stripped["is_live"], stripped["is_business"], stripped["tags"]) == (
        True,
        False,
        {"building": "yes"},
    )
    assert stripped["business_tags"] == {"amenity": "cafe", "name": "Miramar"}
    assert (living["is_business"], closed["is_business"], closed["was_business"]) == (True, False, True)


def test_across_regions_the_newest_payload_wins_whichever_is_planned_last(atlas):
    atlas.load("2025-02-01", atlas.cafe("n1", lon=7.5, name="New", version=2), region="east")
    atlas.load("2025-01-01", atlas.cafe("n1", lon=7.5, name="Old"))

    atlas.plan("east")
    atlas.plan("west")

    [recorded] = atlas.sql("select * from ledger.osm_source_object")
    assert recorded["source_payload_json"]["tags"]["name"] == "New"
    assert recorded["source_payload_json"]["tags"] == atlas.built("object_payloads", "n1")["tags"]
    assert recorded["current_version"] == 2


@pytest.mark.parametrize(("countries", "fallback"), [(["MC"], "MC"), (["MC", "FR"], None), ([], None)])
def test_the_country_is_the_tagged_one_else_the_regions_only_one(atlas, countries, fallback):
    atlas.configure(countries=countries)
    atlas.load("2025-01-01", atlas.cafe("n1", **{"addr:country": "it"}), atlas.cafe("n2"))

    atlas.plan()

    assert [atlas.built("object_payloads", ref)["country"] for ref in ("n1", "n2")] == ["IT", fallback]


def test_planning_again_rewrites_no_row(atlas):
    def row_versions():
        tables = ("stored_object", "stored_presence", "osm_profile_eligibility", "source_snapshot")
        return [
            atlas.sql(f"select ctid::text, xmin::text from ledger.{table} order by 1") for table in tables
        ]

    atlas.load("2025-01-01", atlas.cafe("n1"), atlas.cafe("n2"))
    atlas.load("2025-02-01", atlas.cafe("n1"))
    atlas.plan()
    before = row_versions()

    atlas.plan()

    assert row_versions() == before
    assert atlas.sql("select id from ledger.source_snapshot where reconciliation_completed_at is null") == []


def test_a_region_is_not_planned_without_a_complete_snapshot_or_while_retired(atlas):
    atlas.load_broken()
    with pytest.raises(Refused, match="run `osmleads load osm west`"):
        atlas.plan()

    atlas.load("2025-01-01")
    atlas.run("region", "retire", "west", "--by", "tester")
    with pytest.raises(Refused, match="osmleads region reinstate west"):
        atlas.plan()
