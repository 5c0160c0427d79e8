"""A rejection is about the business, whichever id it has: under a standing approval of everything."""

from datetime import date, timedelta
from types import SimpleNamespace

import pytest

from osmleads.planning import planner

BAD_PHONE = "+377 93 25 66 66"


def reject(town, plan, *names):
    ids = [plan.actions_for(name)[0]["id"] for name in names]
    town.must("approve", plan.id, "--by", "Ben", "--id", *ids, "--reject")


def approve_everything(town):
    until = date.today() + timedelta(days=30)
    town.must(
        "standing", "add", "--by", "Ann", "--cap", 99, "--until", until, "--create", "*", "--refresh", "*"
    )


def to_write(town, plan):
    query = "select action_id from ledger.action_state where decision = 'approved' and outcome is null"
    ids = {row["action_id"] for row in town.sql(query)}
    return {action["object"] for action in plan.actions if action["id"] in ids}


@pytest.fixture(scope="module")
def story(noco_story_town):
    town = noco_story_town
    town.configure(regions={"coast": town.settings["regions"]["town"]})
    leads = {
        name: town.scraped_lead(town.add(key, name=name, phone=f"+377 93 25 00 0{key[1]}"))
        for key, name in {"n1": "Remapped", "n2": "Kept"}.items()
    }
    town.snapshot()
    town.load("2026-01-01")
    town.remove("n2")
    town.retag("n1", phone=BAD_PHONE)
    town.add("n3", name="Redrawn")
    town.add("n4", name="Mapped Twice")
    town.add("w4", name="Mapped Twice", near="n4")
    town.load("2026-02-01")
    reject(town, town.month("2026-04-01"), "n1", "n2", "n3", "n4")

    town.add("w1", name="Remapped", near="n1", phone="93 25 66 66", website="https://remapped.example")
    town.add("w3", name="Redrawn", near="n3", website="https://redrawn.example")
    town.retag("w4", email="hello@twice.example")
    town.add("n5", name="Newcomer")
    town.remove("n1", "n3")
    town.month("2026-05-01")
    town.resolve(leads["Remapped"], "w1")
    town.load("2026-05-01", "coast", [town.objects[key] for key in ("w3", "w4")])
    coast = town.plan("coast")
    approve_everything(town)
    plan = town.plan()
    town.must("apply", "--all")
    unattended = {row["name"]: row for row in town.table.rows()}
    asked = town.sql("select pattern, can_be_sampled from ledger.open_row order by 1")
    town.apply(plan.id)
    return SimpleNamespace(town=town, plan=plan, coast=coast, unattended=unattended, asked=asked)


@pytest.mark.parametrize("name", ["w3", "w4"], ids=["redrawn", "its twin gains an email"])
def test_a_rejected_create_stays_rejected_also_in_a_region_that_never_saw_its_object(story, name):
    for plan in (story.plan, story.coast):
        assert "rejected or undone earlier" in plan.holds_for(name)
    assert {row["name"] for row in story.town.table.rows()} == {"Remapped", "Kept", "Newcomer"}


def test_a_rejected_phone_stays_out_after_a_remap_and_a_person_lets_the_rest_in(story):
    before = story.unattended["Remapped"]
    after = story.town.table.row(before["id"])

    assert (before["phone"], before["website"]) == ("+377 93 25 00 01", "")
    assert (after["phone"], after["website"]) == ("+377 93 25 00 01", "https://remapped.example")
    assert "66 66" not in str(after)


def test_after_a_rejected_delete_a_person_is_asked_about_the_closure_and_no_sample(story):
    assert (story.unattended["Kept"]["business_status"], "Newcomer" in story.unattended) == ("", True)
    assert story.asked == [
        {"pattern": "marked CLOSED (object gone)", "can_be_sampled": False},
        {"pattern": "website added", "can_be_sampled": False},
    ]


@pytest.mark.parametrize("when", ["after the plan", "during the build"])
def test_a_rejection_reaches_the_frozen_actions_of_its_business(town, monkeypatch, when):
    town.scraped_lead(town.add("n1", name="New Number", phone="+377 93 25 00 01"))
    town.retag("n1", phone=BAD_PHONE)
    town.add("n2", name="Redrawn")
    first = town.month("2026-01-01")
    town.retag("n1", website="https://number.example")
    town.add("w2", name="Redrawn", near="n2")
    town.add("n3", name="Newcomer")
    town.remove("n2")
    town.load("2026-02-01")
    summarize = planner.summarize_build
    if when == "during the build":
        monkeypatch.setattr(
            planner, "summarize_build", lambda *given: reject(town, first, "n1", "n2") or summarize(*given)
        )
    second = town.plan()
    town.approve(second.id)
    if when == "after the plan":
        reject(town, first, "n1", "n2")

    assert ({action["object"] for action in second.actions}, to_write(town, second)) == (
        {"n1", "w2", "n3"},
        {"n3"},
    )
