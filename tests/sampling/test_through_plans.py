"""A sample's decisions and their taking back, as real plans and `explain` see them."""

from types import SimpleNamespace

import pytest

from osmleads.sampling import samples
from osmleads.sampling.groups import Group

WORDS = ("Amber", "Birch", "Cedar", "Delta", "Ember", "Fjord", "Grove", "Heron", "Ivory", "Juniper")


def decide(connection, kind):
    sample = samples.draw(connection, "Ann", Group(kind), accept=True, tolerance=0.5)
    while sample.state != "offered":
        sample = samples.answer(connection, "Ann", sample.id, sample.shown_id, accept=True)
    return samples.decide_rest(connection, "Ann", sample.id)


@pytest.fixture(scope="module")
def story(story_town):
    town = story_town
    for number, word in enumerate(WORDS, 1):
        site, phone = f"https://{word.lower()}.mc", f"+377 93 25 12 {number:02}"
        town.add(f"n{number}", name=f"{word} House", website=site, phone=phone)
        # Its own id is not in the region, so only a person can move it to the object.
        town.scraped_lead(f"n{number}", osm_id=str(900 + number), osm_url="")
        town.add(f"w{number}", name=f"Quay {word[::-1].title()}")
    town.month("2026-01-01")
    with town.workspace.connect() as connection:
        remaps, creates = decide(connection, "remap"), decide(connection, "create")
        accepted = town.plan()
        for sample in (remaps, creates):
            samples.take_back(connection, "Ben", sample.id)
    return SimpleNamespace(town=town, remaps=remaps, creates=creates, accepted=accepted, later=town.plan())


def test_the_next_plan_has_the_mappings_and_carries_the_approvals(story):
    assert (len(story.accepted.mappings), story.accepted.summary["approvals_carried"]) == (10, 10)


def test_after_taking_back_the_pairs_are_asked_again_and_their_objects_held(story):
    asked = [row for row in story.later.candidates if row["kind"] == "remap" and row["decision"] is None]

    assert len(asked) == story.remaps.rest > 0
    assert all(story.later.kinds_for(row["object"]) == [] for row in asked)
    assert story.later.summary["approvals_carried"] == story.creates.answers < 10


def test_explain_names_the_sample_and_who_took_it_back(story):
    town = story.town
    [lead, *_] = town.sql(
        "select noco_record_id from ledger.sampled_decision join ledger.adoption_candidate on id = candidate_id"
    )
    [way, *_] = town.sql("""
        select osm_id from ledger.sampled_decision
        join ledger.action_decision as decision on decision.id = action_decision_id
        join ledger.action on action.id = action_id
    """)

    mapped = town.run("explain", lead["noco_record_id"]).stdout
    created = town.run("explain", f"way/{way['osm_id']}").stdout

    assert f"with its group of 10, on sample {story.remaps.id} (0 of {story.remaps.answers} wrong" in mapped
    assert "the answer was taken back" in mapped
    assert f"on sample {story.creates.id} " in created
    assert "Ben takes back the decision on creating a lead" in created
