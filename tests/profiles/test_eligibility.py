"""The four states, under the profiles that ship and under edited ones."""

import pytest

from osmleads_core.sidecar.errors import Refused, WrongCall

SITE = {"website": "https://example.org"}
TAXONOMY = dict.fromkeys(("query_name", "query_display_name", "selector_id", "industry_slug"), "own")


def add_rule(atlas, **cells):
    rule = {"profile_id": "luxeillum", "rule_id": "own", "effect": "include"} | cells
    atlas.edit_seed("profile_rules", lambda rows: [*rows, rule])


def edit_luxeillum(atlas, **cells):
    atlas.edit_seed("profiles", lambda rows: [rows[0] | cells, *rows[1:]])


@pytest.fixture(scope="module")
def street(new_atlas):
    with new_atlas() as atlas:
        atlas.watch("n6")
        atlas.load(
            "2025-01-01",
            atlas.cafe("n1"),
            atlas.cafe("n2", access="private", website="members.example"),
            atlas.thing("n3", name="Tea", shop="tea", **{"contact:website": "tea.example"}),
            atlas.thing("n4", name="Town Hall", office="government", **SITE),
            atlas.cafe("n5", opening_hours="closed"),
            atlas.thing("n6", amenity="cafe"),
            atlas.thing("n7", brand="Costa", amenity="Bakery; BIERGARTEN"),
            atlas.cafe("n8", tourism="hotel", **SITE),
            atlas.thing("n9", name="Lot", amenity="parking", access="private"),
            atlas.thing("n10", name="Thermes", amenity="public_bath"),
            atlas.thing("n11", name="Nails", shop="beauty", beauty="nails", website=" "),
            atlas.thing("n12", name="Calm", shop="beauty", beauty="nails;spa"),
            atlas.thing(
                "n13", name="Carrefour Market", shop="supermarket", brand="Carrefour", url="c.example"
            ),
            atlas.thing("n14", name="Red Cross", office="ngo", website="cross.example"),
            atlas.thing("n15", name="Petals", shop="florist", website="none"),
            atlas.thing("n16", name="Villa 12", tourism="chalet"),
        )
        atlas.plan()
        yield atlas


def test_a_present_source_object_can_be_out_of_scope_for_one_profile_without_changing_source_presence(street):
    assert street.eligibility("n1", "saas_redesign") == ("out_of_scope", "no_rule")
    assert street.standing("n1") == ("present", 0)


@pytest.mark.parametrize(
    ("ref", "profile", "eligibility"),
    [
        pytest.param("n3", "saas_redesign", ("active", "include_rule", "shops"), id="any required key"),
        pytest.param("n11", "saas_redesign", ("out_of_scope", "no_rule"), id="a blank is no website"),
        pytest.param("n4", "saas_redesign", ("excluded", "exclude_rule", "public_bodies"), id="exclusion"),
        pytest.param("n13", "saas_redesign", ("excluded", "exclude_rule", "chains"), id="a chain"),
        pytest.param("n14", "saas_redesign", ("excluded", "exclude_rule", "public_bodies"), id="a charity"),
        pytest.param("n15", "saas_redesign", ("out_of_scope", "no_rule"), id="junk is no website"),
        pytest.param("n16", "luxeillum", ("excluded", "no_business", "guest_houses"), id="a room"),
        pytest.param("n5", "luxeillum", ("excluded", "closed", "cafes"), id="closed"),
        pytest.param("n6", "luxeillum", ("excluded", "unnamed", "cafes"), id="unnamed"),
        pytest.param("n7", "luxeillum", ("active", "include_rule", "pubs"), id="a brand and a list"),
        pytest.param("n9", "luxeillum", ("out_of_scope", "no_rule"), id="a bare review takes nothing"),
        pytest.param(
            "n10", "luxeillum", ("pending_review", "review_rule", "baths"), id="review with taxonomy"
        ),
        pytest.param("n11", "luxeillum", ("out_of_scope", "no_rule"), id="required value lacking"),
        pytest.param(
            "n12", "luxeillum", ("active", "include_rule", "day_spas"), id="required value in a list"
        ),
    ],
)
def test_each_state_names_the_rule_that_decided(street, ref, profile, eligibility):
    assert street.eligibility(ref, profile) == eligibility


def test_the_first_active_profile_and_the_lowest_priority_supply_the_taxonomy(street):
    wanted = street.sql("select osm_id, selector_id from ops_r_west.wanted_objects")

    assert {row["osm_id"]: row["selector_id"] for row in wanted} == {
        1: "luxeillum_cafes",
        2: "saas_redesign_food_and_drink",
        3: "saas_redesign_shops",
        7: "luxeillum_pubs",
        8: "luxeillum_hotels",
        12: "luxeillum_spas",
    }


def test_changed_rules_need_a_new_version_and_that_needs_a_named_approval(atlas):
    atlas.load("2025-01-01", atlas.cafe("n1"), atlas.cafe("n2", amenity="fast_food"))
    add_rule(atlas, tag_key="amenity", tag_values="fast_food", **TAXONOMY)
    with pytest.raises(Refused, match="differ from those known as version 1"):
        atlas.plan()
    assert atlas.run("profile", "approve", "luxeillum", "--by", "tester")["exit_code"] == 3
    assert atlas.run("profile", "list")["profiles"][0]["status"] == "needs_new_version"

    edit_luxeillum(atlas, version="2")
    atlas.plan()
    assert atlas.eligibility("n1", version="2") == ("pending_review", "version_not_approved", "cafes")
    assert atlas.built("wanted_objects", "n1") is None
    assert "osmleads profile approve luxeillum" in atlas.printed("profile", "pending", "west")

    assert atlas.run("profile", "approve", "luxeillum", "--version", "3", "--by", "tester")["exit_code"] == 3
    assert atlas.run("profile", "approve", "luxeillum", "--version", "2", "--by", "tester")["changed"]
    assert atlas.run("profile", "approve", "luxeillum", "--by", "second")["approved_by"] == "tester"
    atlas.plan()
    assert atlas.eligibility("n2", version="2") == ("active", "include_rule", "own")
    assert "luxeillum, version 2: approved by tester" in atlas.printed("profile", "list")

    add_rule(atlas, rule_id="more", effect="exclude", tag_key="brand", tag_values="*")
    with pytest.raises(Refused, match="differ from those known as version 2"):
        atlas.plan()


def test_a_changed_or_retired_profile_never_touches_presence(atlas):
    atlas.load("2025-01-01", atlas.cafe("n1"), atlas.cafe("n2"))
    atlas.load("2025-02-01", atlas.cafe("n1"))
    atlas.plan()
    presence = [atlas.presence("n1"), atlas.presence("n2")]

    atlas.edit_seed("profile_rules", lambda rows: [row for row in rows if row["rule_id"] != "cafes"])
    edit_luxeillum(atlas, version="2")
    atlas.plan()
    assert atlas.eligibility("n1", version="2") == ("out_of_scope", "no_rule")
    assert atlas.eligibility("n1", version="1")[0] == "active"
    assert [atlas.presence("n1"), atlas.presence("n2")] == presence

    edit_luxeillum(atlas, retired="TRUE")
    atlas.plan()
    assert atlas.eligibility("n1", version="2") == ("out_of_scope", "profile_retired")
    assert [atlas.presence("n1"), atlas.presence("n2")] == presence


def test_a_profile_that_needs_tags_which_the_last_load_did_not_keep_says_to_load_again(atlas):
    castle = atlas.thing("w1", name="Castle", historic="castle")
    atlas.load("2025-01-01", castle)
    add_rule(atlas, tag_key="historic", tag_values="castle", **TAXONOMY)
    edit_luxeillum(atlas, version="2")
    atlas.run("profile", "approve", "luxeillum", "--by", "tester")
    with pytest.raises(Refused, match=r"tagged historic.*osmleads load osm west"):
        atlas.plan()

    atlas.load("2025-01-01", castle)
    atlas.plan()

    assert atlas.built("object_payloads", "w1")["is_business"]
    assert atlas.built("wanted_objects", "w1")["tag_key"] == "historic"


def test_an_unknown_profile_is_named_with_those_that_exist(atlas):
    atlas.configure(profiles=["luxeilum"])

    with pytest.raises(WrongCall, match=r"no profile luxeilum \(there are: luxeillum, saas_redesign\)"):
        atlas.plan()


def test_a_persons_decision_stands_until_the_tags_that_the_profile_reads_change(atlas):
    def club(ref, **tags):
        return atlas.cafe(ref, access="private", **tags)

    def decide(*words):
        return atlas.run("profile", "decide", "luxeillum", *words, "--by", "tester")

    atlas.load("2025-01-01", club("n1"), club("n2"), club("n3"), atlas.cafe("n4"))
    assert "osmleads plan west" in atlas.run("profile", "pending", "west")["error"]
    atlas.plan()

    assert decide("n1", "n4", "--accept")["exit_code"] == 3
    assert decide("n1", "n5", "--accept")["exit_code"] == 2
    assert decide("n1")["exit_code"] == 2
    assert decide("n1", "n2", "--accept")["changed"] == 2
    assert decide("n1", "--accept")["changed"] == 0
    assert decide("n3", "--reject")["changed"] == 1
    pending = atlas.run("profile", "pending", "west")["pending"]
    assert [(row["object"], row["tag"], row["decision"]) for row in pending] == [
        ("node/1", "access=private", "active"),
        ("node/2", "access=private", "active"),
        ("node/3", "access=private", "excluded"),
    ]

    atlas.load("2025-02-01", club("n1", phone="1"), club("n2", name="Another"), club("n3"))
    atlas.plan()
    assert atlas.eligibility("n1") == ("active", "accepted", "not_public")
    assert atlas.eligibility("n2") == ("pending_review", "review_rule", "not_public")
    assert atlas.eligibility("n3") == ("excluded", "rejected", "not_public")
    assert atlas.built("wanted_objects", "n1")["query_name"] == "cafe"

    decide("n3", "--accept")
    edit_luxeillum(atlas, version="2")
    atlas.plan()
    assert atlas.eligibility("n3", version="2")[:2] == ("pending_review", "version_not_approved")
    atlas.run("profile", "approve", "luxeillum", "--by", "tester")
    atlas.plan()
    assert atlas.eligibility("n3", version="2")[:2] == ("active", "accepted")


def test_seeds_that_a_spreadsheet_sorted_and_saved_are_the_same_approved_rules(atlas):
    assert len(atlas.run("profile", "copy")["copied"]) == 2
    seed = atlas.folder / "seeds" / "profile_rules.csv"
    header, *rows = seed.read_text().replace("hotel|motel", "Motel | hotel").replace(",", ";").splitlines()
    seed.write_text("\r\n".join([header, *sorted(rows, reverse=True), ";;;"]), encoding="utf-16")
    assert atlas.run("profile", "copy")["copied"] == []
    atlas.configure()
    atlas.load("2025-01-01", atlas.cafe("n1", tourism="motel"))

    atlas.plan()

    assert atlas.eligibility("n1") == ("active", "include_rule", "hotels")
