"""An object's country, on real extracts whose own outline is cut (Monaco 2021) or whole."""

from collections import Counter

import pytest

MARRIOTT_CAP_D_AIL, FAIRMONT = "n2671854127", "r2093796"


@pytest.fixture
def load(atlas, shared_data):
    return lambda name: atlas.run("load", "osm", "west", "--file", shared_data / "osm" / f"{name}.osm.pbf")


def countries(atlas):
    atlas.plan()
    rows = atlas.sql("select country from ops_r_west.object_payloads where is_live and tags ? 'name'")
    return Counter(row["country"] for row in rows)


@pytest.mark.parametrize("configured", [["MC"], ["MC", "FR"], []])
def test_the_french_shops_in_monacos_extract_are_french(atlas, load, configured):
    atlas.configure(countries=configured)
    assert load("monaco-2021-04-21")["exit_code"] == 0

    found = countries(atlas)
    assert (set(found), found["FR"]) == ({"MC", "FR"}, 7)
    assert atlas.built("object_payloads", MARRIOTT_CAP_D_AIL)["country"] == "FR"
    assert atlas.built("object_payloads", FAIRMONT)["country"] == "MC"


def test_andorra_has_two_neighbours(atlas, load):
    atlas.configure(countries=[])
    load("andorra-2021-06-22")

    assert set(countries(atlas)) == {"AD", "ES", "FR"}
    assert {"stated_country": "AD"} in atlas.sql(
        "select distinct stated_country from ops_r_west.region_objects"
    )


def test_objects_stored_without_a_country_get_it_from_the_next_load_and_keep_their_history(atlas, load):
    load("monaco-2021-04-21")
    load("monaco-2022-07-19")
    atlas.sql("truncate raw.osm_position")
    assert set(countries(atlas)) == {"MC"}
    history = "select * from raw.osm_object order by 1, 2, 3, 4"
    hashes = "select tags_hash, stated_country from ops_r_west.region_objects order by osm_type, osm_id"
    before = atlas.sql(history), atlas.sql(hashes)

    load("monaco-2022-07-19")

    assert countries(atlas)["FR"] == 7
    assert (atlas.sql(history), atlas.sql(hashes)) == before
    gone = (
        "select distinct countries from ops_r_west.region_objects left join raw.osm_position using (lat, lon)"
    )
    assert atlas.sql(f"{gone} where not is_live") == [{"countries": ["MC"]}]


def test_a_code_that_the_extract_contradicts_is_refused_by_load_and_by_plan(atlas, load):
    from osmleads_core.sidecar.errors import Refused

    assert load("monaco-2021-04-21")["exit_code"] == 0
    for wrong in ("MO", "FR"):
        atlas.configure(countries=[wrong])

        reply = load("monaco-2022-07-19")

        assert reply["exit_code"] == 3
        assert f"put west in {wrong}" in reply["error"]
        assert 'write countries = ["MC"]' in reply["error"]
        with pytest.raises(Refused, match="boundaries put it in MC"):
            atlas.plan()
    assert len(atlas.sql("select id from ledger.source_snapshot where is_in_sequence")) == 1


def test_a_typo_among_several_codes_is_refused_and_a_country_left_out_is_told():
    from osmleads_loader.osm.countries import CountriesSeen

    held = ["BN", "MY", "SG"]
    seen = CountriesSeen([*held, "TH"], held, {"MY": 0.7, "SG": 0.27, "BN": 0.025, "TH": 0.005})

    assert "in BM, but" in seen.contradiction("south", ["MY", "SG", "BM"])
    assert [seen.contradiction("south", codes) for codes in ([], ["SG"], [*held, "TH", "PH"])] == [None] * 3
    assert (seen.left_out(["MY"]), seen.left_out(held)) == (["BN", "SG"], [])


def test_a_shop_over_the_border_is_not_created_again_whatever_country_its_lead_names(town, shared_data):
    typed = town.lead(
        source="gmaps", name="Marriott Hotel Riviera Monaco", category="hotel", country="Monaco"
    )
    french = town.lead(
        source="gmaps",
        name="Hotel Quai des Princes",
        phone="04 92 10 65 90",
        category="hotel",
        country="France",
    )
    town.snapshot()
    town.must("load", "osm", "town", "--file", shared_data / "osm" / "monaco-2021-04-21.osm.pbf")

    town.plan()
    town.build()

    held = town.sql(
        "select osm_id, country, noco_record_id as lead from ops_r_town.candidates "
        "inner join ops_r_town.object_payloads using (osm_type, osm_id) where holds_create and country = 'FR' "
        "order by osm_id"
    )
    assert [(row["osm_id"], row["lead"]) for row in held] == [(2671854127, typed), (8356838996, french)]
    assert not town.sql("select id from ledger.action where osm_id in (2671854127, 8356838996)")


def test_the_index_gives_no_object_its_country(atlas):
    atlas.configure(countries=[])
    atlas.load("2025-01-01", atlas.cafe("n1"))
    atlas.sql("""update ledger.source_snapshot set extract_metadata_json['countries'] = '["MY"]'""")

    assert countries(atlas) == {None: 1}
