"""Objects change their ids, and ids change their businesses."""

from types import SimpleNamespace

import pytest


@pytest.fixture(scope="module")
def story(story_town):
    town = story_town
    names = {
        "n1": {"name": "Miramar", "phone": "+377 93 01 01 01"},
        "w2": {"name": "Fairview", "tourism": "hotel", "building": "yes"},
        "n3": {"name": "Just Near"},
        "n5": {
            "name": "Mover",
            "phone": "+377 93 05 05 05",
            "addr:street": "Rue Basse",
            "addr:housenumber": "1",
        },
        "n7": {"name": "Wrong Guess"},
        "n8": {"name": "Has A Twin"},
        "n9": {"name": "Short Lived"},
        "n10": {"name": "McCarthy's"},
        "n11": {"name": "La Trattoria"},
        "n14": {"name": "Grand Hotel", "brand": "Grand", "addr:street": "Rue Basse", "addr:housenumber": "4"},
    }
    leads = {name: town.scraped_lead(town.add(name, tags)) for name, tags in names.items()}
    leads["w8"] = town.scraped_lead(town.add("w8", name="Has A Twin", near="n8"))
    town.table.update(leads["n1"], by="workflow", website="https://found.mc", Website_Found_By_Scraper=True)
    town.add("n15", name="Scraped Twice")
    town.scraped_lead("n15")
    town.scraped_lead("n15")
    town.month("2026-01-01")

    town.add("w101", name="Miramar", phone="+377 93 01 99 99", website="https://miramar.mc", near="n1")
    town.add("n102", name="Fairview", tourism="hotel", near="w2")
    town.retag("w2", name=None, tourism=None)
    town.add("n103", name="Just Near", near="n3", metres=99)
    town.add("n105", {**names["n5"], "addr:street": "Rue Haute"})
    town.add("n107", name="Wrong Guess", near="n7")
    town.add("n109", name="Short Lived", near="n9")
    town.add("w114", {**names["n14"], "addr:housenumber": "6"}, near="n14")
    town.add("w115", name="Scraped Twice", near="n15")
    town.remove("n14", "n15")
    town.remove("n1", "n3", "n5", "n7", "n8", "n9")
    town.retag("n10", name="Trinity Irish Bar")
    town.retag("n11", name="Coya")
    town.load("2026-02-01")
    town.load("2026-04-01")
    before = town.plan()

    town.resolve(leads["n1"], "w101")
    town.resolve(leads["w2"], "n102")
    town.resolve(leads["n7"], "n107", "reject")
    town.resolve(leads["n10"], "n10")
    town.resolve(leads["n11"], "n11", "reject")
    lapsing = town.candidate_id(leads["n9"], "n109")
    town.retag("n109", name=None, amenity=None, building="yes")
    town.load("2026-05-01")
    return SimpleNamespace(town=town, leads=leads, before=before, after=town.plan(), lapsing=lapsing)


def proposed(plan, lead):
    return [(row["kind"], row["object"]) for row in plan.candidates_for(lead) if row["decision"] is None]


@pytest.mark.parametrize(("old", "new"), [("n1", "w101"), ("n3", "n103"), ("n5", "n105"), ("n14", "w114")])
def test_remap_candidate_prevents_deletion_and_creates_sidecar_remap_proposal(story, old, new):
    stored = story.town.sql(
        "select proposed_outcome, result_status from ledger.adoption_candidate where noco_record_id = %s",
        [story.leads[old]],
    )

    assert proposed(story.before, story.leads[old]) == [("remap", new)]
    assert stored == [{"proposed_outcome": "remapped", "result_status": "needs_review"}]
    assert story.before.presence[old]["source_presence_state"] == "remap_candidate"
    assert story.before.actions_for(old) == story.before.actions_for(new) == []


def test_a_stripped_object_stays_present_and_its_successor_is_proposed(story):
    assert proposed(story.before, story.leads["w2"]) == [("remap", "n102")]
    assert story.before.presence["w2"]["source_presence_state"] == "present"
    assert story.before.actions_for("w2") == story.before.actions_for("n102") == []


def test_a_target_that_has_a_lead_is_reported_as_a_duplicate(story):
    assert proposed(story.before, story.leads["n8"]) == [("duplicate", "w8")]
    assert story.before.actions_for("n8") == []


def test_remapping_preserves_noco_id_and_protected_fields(story):
    lead = story.leads["n1"]
    old, new = story.town.sql(
        "select * from ledger.noco_lead_mapping where noco_record_id = %s order by id", [lead]
    )

    assert (old["active"], old["superseded_by_mapping_id"], old["osm_id"]) == (False, new["id"], 1)
    assert (new["active"], new["adoption_outcome"], new["osm_id"]) == (True, "remapped", 101)
    assert story.after.changes_for(lead) == {"phone": "+377 93 01 99 99"}


def test_a_remapped_row_carries_its_baseline_over(story):
    old, new = story.town.sql(
        "select * from ledger.noco_source_baseline where noco_record_id = %s order by id", [story.leads["w2"]]
    )

    assert (new["previous_baseline_id"], new["superseded_at"]) == (old["id"], None)
    assert old["superseded_at"] is not None
    assert new["source_owned_field_values"] == old["source_owned_field_values"]


def test_later_plans_are_quiet_about_an_accepted_remap(story):
    lead = story.leads["w2"]

    assert story.after.object_of(lead) == "n102"
    assert story.after.candidates_for(lead) == story.after.actions_for(lead) == []


def test_a_rejected_remap_lets_both_objects_go_their_way(story):
    assert (story.after.kinds_for("n7"), story.after.kinds_for("n107")) == (["delete"], ["create"])


def test_a_candidate_lapses_when_its_object_stops_being_a_business(story):
    ran = story.town.run("resolve", "--by", "tester", "--accept", story.lapsing)

    assert (ran.exit_code, "lapsed" in ran.stderr) == (3, True)
    assert story.after.kinds_for("n9") == ["delete"]


def test_an_id_with_another_business_holds_the_refresh_until_a_person_accepts(story):
    accepted, rejected = story.leads["n10"], story.leads["n11"]

    assert proposed(story.before, accepted) == [("reused_id", "n10")]
    assert story.before.actions_for(accepted) == []
    assert story.after.changes_for(accepted) == {"name": "Trinity Irish Bar"}
    assert proposed(story.after, rejected) == story.after.actions_for(rejected) == []


def test_rows_in_a_collision_hold_their_objects_successor(story):
    assert story.before.holds_for("w115") == ["a row of this business waits for a person"]
