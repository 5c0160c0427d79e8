"""Old leads in a town with a boundary, through the real NocoDB: blanks are filled once, and nothing else happens."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from osmleads.demo.extracts import OsmObject
from osmleads.planning.summary_text import describe_plan

TOWN = {"type": "boundary", "boundary": "administrative", "admin_level": "8", "name": "Marlowby"}
HOUSE = {"building": "yes", "addr:street": "Quay", "addr:housenumber": "4"}


@pytest.fixture(scope="module")
def story(noco_story_town):
    town = noco_story_town
    town.add("n1", name="Blue Door", addr__country="MC")
    town.add("n2", name="Green Gate", addr__city="Old Town")
    town.add("n3", name="Red Lantern")
    town.add("n4", name="Yellow House")
    leads = {name: town.scraped_lead(name, country="MONACO") for name in town.objects}
    town.table.person.update(leads["n2"], city="")
    town.table.person.update(leads["n3"], city="By the harbour")
    town.add("n6", name="Blue Door", near="n1", metres=60)
    town.add("n5", name="White Sail", phone="93 30 12 34")
    town.objects["w8"] = replace(town.objects["n1"], type="way", id=8, tags=HOUSE)
    town.objects["r9"] = OsmObject("relation", 9, TOWN, 43.05, 7.08, size=1000)
    town.retag("n2", addr__city=None)
    first = town.month("2026-01-01")
    town.resolve(leads["n1"], "n6", "accept")
    town.apply(first.id)
    town.retag("r9", name="New Marlowby")
    town.remove("n4")
    second = town.month("2026-02-01")
    town.load("2026-04-10")
    return SimpleNamespace(town=town, leads=leads, first=first, second=second, last=town.plan())


def test_blanks_are_filled_under_their_own_pattern_and_with_their_origin(story):
    [action] = story.first.actions_for(story.leads["n1"])

    row = story.town.table.row(story.leads["n1"])
    assert (row["city"], row["address"]) == ("Marlowby", "4 Quay, MC")
    assert action["evidence_json"]["origins"] == {
        "city": "its boundary, relation/9",
        "address": "its building, way/8",
    }
    assert story.town.sql("select distinct pattern from ledger.action_content where kind = 'refresh'") == [
        {"pattern": "placed by its surroundings"}
    ]


def test_what_a_person_cleared_or_wrote_stays(story):
    assert [story.town.table.row(story.leads[name])["city"] or "" for name in ("n2", "n3")] == [
        "",
        "By the harbour",
    ]


def test_a_renamed_boundary_replaces_nothing(story):
    assert story.second.actions == []


def test_an_answer_about_a_lead_stands_when_its_blanks_are_filled(story):
    [before], [after] = (plan.candidates_for(story.leads["n1"]) for plan in (story.first, story.second))

    assert (before["decision"], after["decision"]) == (None, "accepted")


def test_a_filled_lead_still_counts_as_untouched(story):
    assert story.first.changes_for(story.leads["n4"]) == {"city": "Marlowby"}
    assert story.last.kinds_for(story.leads["n4"]) == ["delete"]


def test_the_plan_counts_what_its_new_leads_have(story):
    [create] = story.first.actions_for("n5")

    assert (create["values_after"]["phone"], create["values_after"]["country"]) == (
        "+377 93 30 12 34",
        "MONACO",
    )
    assert story.first.summary["new_leads"] == {
        "creates": 1,
        "with_contact": 1,
        "with_city": 1,
        "with_street": 0,
    }
    assert "100% with a contact, 100% with a city, 0% with a street" in describe_plan(story.first.summary)
