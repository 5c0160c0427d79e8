"""Businesses that end, pause or live on, through months of a real table. Each case knows which of these is true."""

from types import SimpleNamespace

import pytest

from tests.support.stories import told

CONTACTS = {"phone": "+377 93 25 10 {:02}", "website": "https://place{}.example"}
# What a mapper does to a hotel in February, and the evidence that its closure must name.
ENDED = {
    "garden": ({"tourism": None, "disused:tourism": "hotel", "leisure": "garden"}, "disused trade"),
    "note": ({"name": "Hotel note (geschlossen)"}, "name"),
    "status": ({"operational_status": "permanently_closed"}, "status tag"),
    "given up": (
        {"name": None, "old_name": "Hotel given up", "phone": None, "website": None},
        "former name",
    ),
    "stripped": ({"tourism": None, "name": None, "building": "yes"}, "no name and no trade"),
    "off": ({"opening_hours": "off"}, "opening hours"),
}
PAUSED = {
    "seasonal": {"opening_hours": "off", "seasonal": "summer"},
    "rebuilt": {"tourism": None, "construction:tourism": "hotel"},
    "pausing": {"name": "Hotel pausing (temporarily closed)"},
}
ASKED = {
    "castle": {"tourism": None, "historic": "castle"},
    "stars": {"tourism": None, "building": "hotel", "stars": "3"},
    "mistyped": {"tourism": None, "Tourism": "hotel"},
    "pool": {"tourism": None, "leisure": "swimming_pool"},
    "shelter": {"tourism": None, "amenity": "social_facility"},
    "checked": {"disused:tourism": "hotel", "check_date": "2026-01-20"},
}


def hotel(number, case):
    contacts = {key: value.format(number) for key, value in CONTACTS.items()}
    return {"tourism": "hotel", "name": f"Hotel {case}"} | contacts


def asked(plan, lead):
    return [(row["kind"], row["object"]) for row in plan.candidates_for(lead) if row["decision"] is None]


def statuses(town, leads):
    town.snapshot()
    rows = {row["id"]: row for row in town.sql("select id, business_status from raw.lead")}
    return {case for case, lead in leads.items() if rows[lead]["business_status"] == "CLOSED"}


@pytest.fixture(scope="module")
def story(noco_story_town):
    town, objects = noco_story_town, {}
    changes = {case: tags for case, (tags, _) in ENDED.items()} | PAUSED | ASKED
    for number, case in enumerate([*changes, "moved", "handed", "kept"], 1):
        objects[case] = town.add(f"n{number}", hotel(number, case))
    objects["redrawn"] = town.add("n50", tourism="hotel", name="Quiet Harbour")
    leads = {case: town.scraped_lead(name) for case, name in objects.items()}
    town.month("2026-01-01")

    for case, tags in changes.items():
        town.retag(objects[case], **tags)
    town.add("w50", tourism="hotel", name="Quiet Harbour", near="n50", metres=150)
    town.retag("n50", tourism=None, name=None, building="yes")
    moved = town.objects[objects["moved"]].tags
    new_address = {"phone": "+377 93 99 99 99", "addr:street": "Rue Haute"}
    town.add("w51", moved | new_address, near=objects["moved"], metres=900)
    town.retag(objects["moved"], tourism=None, disused__tourism="hotel")
    google = {}
    for new, case in (("w52", "handed"), ("w53", "kept")):
        tags = town.objects[objects[case]].tags
        town.add(new, tags | {"email": "new@hotel.example"}, near=objects[case])
        town.retag(objects[case], tourism=None, disused__tourism="hotel")
        google[case] = town.lead(
            source="gmaps", country="MC", **{key: tags[key] for key in ("name", *CONTACTS)}
        )
    town.load("2026-02-01")
    first = town.month("2026-04-01")
    town.apply(first.id)
    closed_first = statuses(town, leads)

    town.resolve(leads["shelter"], objects["shelter"])
    town.resolve(leads["castle"], objects["castle"], "reject")
    duplicate = town.candidate_id(leads["handed"], "w52")
    town.resolve(leads["handed"], "w52")
    town.resolve(leads["kept"], "w53")
    town.retag(objects["castle"], email="desk@castle.example")
    town.retag(objects["off"], seasonal="summer")
    town.retag(objects["stripped"], name="Hotel stripped", club="music")
    second = town.month("2026-05-01")
    town.apply(second.id)
    closed_second = statuses(town, leads)
    gone = {row["noco_record_id"] for row in town.sql("select * from reports.leads_gone_but_kept")}

    handover = town.candidate_id(leads["handed"], "w52")
    town.must("resolve", "--by", "tester", "--reject", duplicate)
    after_no = town.run("resolve", "--by", "tester", "--accept", handover)
    town.must("resolve", "--by", "tester", "--accept", duplicate)
    town.must("resolve", "--by", "tester", "--accept", handover)
    under_handover = town.run("resolve", "--by", "tester", "--reject", duplicate)
    town.must("resolve", "--by", "tester", "--reopen", handover)
    taken_back = town.plan()
    town.resolve(leads["handed"], "w52")
    town.resolve(leads["kept"], "w53", "reject")
    return SimpleNamespace(**locals(), third=town.plan())


@pytest.mark.parametrize("case", ENDED)
def test_an_ended_business_is_closed_and_its_pattern_names_the_evidence(story, case):
    (action,) = story.first.actions_for(story.leads[case])

    assert story.first.changes_for(story.leads[case]) == {"business_status": "CLOSED"}
    assert action["pattern"] == f"marked CLOSED ({ENDED[case][1]})"


def test_no_other_is_closed_and_no_second_lead_is_made(story):
    assert story.closed_first == set(ENDED)
    assert story.first.summary["actions"]["create"] == 0


@pytest.mark.parametrize("case", PAUSED)
def test_a_pause_changes_nothing_and_asks_nobody(story, case):
    assert story.first.actions_for(story.leads[case]) == asked(story.first, story.leads[case]) == []


@pytest.mark.parametrize("case", ASKED)
def test_evidence_both_ways_is_a_question_and_changes_nothing(story, case):
    assert asked(story.first, story.leads[case]) == [("ended", story.objects[case])]
    assert story.first.actions_for(story.leads[case]) == []


def test_a_business_that_is_redrawn_or_moves_further_than_100_m_is_asked_about(story):
    assert asked(story.first, story.leads["redrawn"]) == [("remap", "w50")]
    assert asked(story.first, story.leads["moved"]) == [("remap", "w51")]


def test_an_answer_closes_a_lead_or_keeps_it_current(story):
    (closure,) = story.second.actions_for(story.leads["shelter"])

    assert closure["pattern"] == "marked CLOSED (answered)"
    assert story.second.changes_for(story.leads["castle"]) == {"email": "desk@castle.example"}
    assert asked(story.third, story.leads["shelter"]) == asked(story.third, story.leads["castle"]) == []


def test_a_lead_is_reopened_once_its_closure_has_no_sure_ground(story):
    assert story.closed_second == set(ENDED) - {"off", "stripped"} | {"shelter"}


def test_a_lead_that_lives_on_or_may_have_moved_is_not_reported_as_gone(story):
    assert story.gone == {story.leads[case] for case in story.closed_second}


def test_the_duplicate_of_another_scrapers_row_is_offered_its_object(story):
    lead = story.leads["handed"]

    assert asked(story.first, lead) == [("duplicate", "w52")]
    assert asked(story.second, lead) == [("handover", "w52")]
    assert story.third.object_of(lead) == "w52"
    assert story.third.changes_for(lead) == {"email": "new@hotel.example"}


def test_a_handover_that_is_taken_back_is_offered_again_and_closes_nothing(story):
    assert story.taken_back.object_of(story.google["handed"]) == "w52"
    assert asked(story.taken_back, story.leads["handed"]) == [("handover", "w52")]
    assert story.taken_back.actions_for(story.leads["handed"]) == []


def test_a_handover_stands_and_falls_with_the_answer_that_both_are_one_business(story):
    assert (story.after_no.exit_code, story.under_handover.exit_code) == (3, 3)
    assert "no longer said to be the business" in story.after_no.stderr
    assert "built on it" in story.under_handover.stderr


def test_whichever_row_has_the_object_the_other_is_its_duplicate(story):
    links = story.town.sql("select noco_record_id, duplicate_of from ledger.duplicate_in_force")

    assert {tuple(link.values()) for link in links} == {
        (story.google["handed"], story.leads["handed"]),
        (story.leads["kept"], story.google["kept"]),
    }
    assert story.third.actions_for(story.leads["kept"]) == asked(story.third, story.leads["kept"]) == []


@pytest.mark.parametrize(
    ("case", "verdict"),
    [
        ("status", "has closed: the map says so"),
        ("given up", "has closed"),
        ("shelter", "has closed: a person said so"),
        ("castle", "is open: a person said so"),
        ("pool", "may have closed"),
        ("moved", "may have moved"),
        ("rebuilt", "is not trading at the moment: the map says that it is under construction"),
        ("pausing", "is not trading at the moment"),
    ],
)
def test_its_story_says_first_whether_it_is_open(story, case, verdict):
    assert told(story.town, story.leads[case])[0].startswith(f"Hotel {case} {verdict}")
