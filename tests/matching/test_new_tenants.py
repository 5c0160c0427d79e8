"""An id that carries another business, and the ways back from a person's answers."""

from types import SimpleNamespace

import pytest

BEFORE_AND_AFTER = {
    "renamed": ({"amenity": "pub", "website": "https://old.example"}, {"name": "Trinity", "website": None}),
    "nameless_jeweller": ({"amenity": "bank"}, {"name": None, "amenity": None, "shop": "jewelry"}),
    "other_trade": ({"amenity": "bank"}, {"amenity": "restaurant"}),
    "regretted": ({"amenity": "cafe"}, {"name": "Pavilion"}),
    "rejected_first": ({"amenity": "cafe"}, {"name": "Lantern"}),
    "reopened": ({"amenity": "cafe"}, {"name": "Anchor"}),
    "like_trade": ({"amenity": "cafe"}, {"amenity": "restaurant"}),
    "hotel_without_restaurant": ({"amenity": "restaurant", "tourism": "hotel"}, {"amenity": None}),
    "detached": ({"amenity": "cafe"}, {}),
    "detached_for_good": ({"amenity": "cafe"}, {}),
    "detached_by_mistake": ({"amenity": "cafe"}, {"phone": "+377 93 00 00 01"}),
    "detached_then_accepted": ({"amenity": "cafe"}, {}),
}
ASKED = ["renamed", "nameless_jeweller", "other_trade", "regretted", "rejected_first", "reopened"]


def open_kinds(plan, lead):
    return [row["kind"] for row in plan.candidates_for(lead) if not row["decision"] and row["object"]]


@pytest.fixture(scope="module")
def story(noco_story_town):
    town, objects, leads = noco_story_town, {}, {}

    def resolve(*arguments):
        return town.must("resolve", "--by", "tester", *arguments)

    for number, (case, (before, after)) in enumerate(BEFORE_AND_AFTER.items(), 1):
        objects[case] = town.add(f"n{number}", before, name=f"Harbour {number}")
        leads[case] = town.scraped_lead(objects[case])
        town.retag(objects[case], **after)
    town.table.person.comment(leads["renamed"], "Met the owner")
    asked = town.month("2026-01-01")
    ids = {case: town.candidate_id(leads[case], objects[case]) for case in ASKED}
    resolve("--reject", ids["rejected_first"], ids["reopened"])
    resolve("--reopen", ids["reopened"])
    resolve(
        "--replaced", *(ids[case] for case in ("renamed", "nameless_jeweller", "regretted", "rejected_first"))
    )
    resolve("--reattach", leads["regretted"])
    for case in [case for case in leads if case.startswith("detached")]:
        resolve("--detach", leads[case])
    resolve("--reattach", leads["detached_by_mistake"])
    answered = town.plan()
    town.resolve(leads["detached_for_good"], objects["detached_for_good"], "reject")
    town.resolve(leads["detached_then_accepted"], objects["detached_then_accepted"])
    applied = town.apply(answered.id)
    return SimpleNamespace(
        town=town,
        objects=objects,
        leads=leads,
        ids=ids,
        asked=asked,
        answered=answered,
        applied=applied,
        after=town.plan(),
    )


@pytest.mark.parametrize("case", ASKED)
def test_another_name_or_trade_is_asked_about(story, case):
    assert open_kinds(story.asked, story.leads[case]) == ["reused_id"]
    assert story.asked.actions_for(story.leads[case]) == []


@pytest.mark.parametrize(
    ("case", "category"), [("like_trade", "restaurant"), ("hotel_without_restaurant", "hotel")]
)
def test_a_business_that_only_shifts_its_trade_is_refreshed(story, case, category):
    assert story.asked.changes_for(story.leads[case]) == {"category": category}


def test_the_question_shows_the_nameless_tenant(story):
    (candidate,) = story.asked.candidates_for(story.leads["nameless_jeweller"])

    assert candidate["evidence_json"]["object"] == {"category": "jewelry"}


@pytest.mark.parametrize("case", ["renamed", "nameless_jeweller", "rejected_first"])
def test_a_replaced_lead_is_closed_and_keeps_all_else(story, case):
    row = story.town.table.row(story.leads[case])

    assert story.answered.changes_for(row["id"]) == {"business_status": "CLOSED"}
    assert (row["business_status"], row["name"][:7]) == ("CLOSED", "Harbour")
    assert "Harbour" in row["raw_tags_json"]
    assert story.after.actions_for(row["id"]) == []


def test_the_new_tenant_becomes_a_lead_of_its_own(story):
    (new,) = [row for row in story.town.table.rows() if row["name"] == "Trinity"]

    assert (new["website"], story.after.object_of(new["id"])) == ("", story.objects["renamed"])
    assert (story.applied["skipped"], story.applied["failed"]) == (0, 0)
    assert open_kinds(story.after, story.leads["renamed"]) == []


def test_the_old_leads_story_tells_the_answer_and_keeps_the_two_leads_apart(story):
    history = [event["text"] for event in story.town.must("explain", story.objects["renamed"])["timeline"]]

    assert any('with "New tenant"' in text for text in history)
    assert any(f"Updating lead {story.leads['renamed']} (plan" in text for text in history)


@pytest.mark.parametrize("case", ["regretted", "reopened"])
def test_an_answer_that_was_taken_back_is_asked_for_again(story, case):
    assert open_kinds(story.answered, story.leads[case]) == ["reused_id"]
    assert story.answered.actions_for(story.objects[case]) == []


def test_a_detached_rows_twin_waits_for_a_person(story):
    assert story.after.holds_for(story.objects["detached"]) == ["a question waits (competing leads)"]
    assert story.after.kinds_for(story.objects["detached_for_good"]) == ["create"]


def test_a_mistaken_detach_is_taken_back(story):
    assert story.answered.changes_for(story.leads["detached_by_mistake"]) == {"phone": "+377 93 00 00 01"}
    assert (
        story.after.object_of(story.leads["detached_then_accepted"])
        == story.objects["detached_then_accepted"]
    )


@pytest.mark.parametrize(
    ("flag", "subject", "exit_code", "said"),
    [
        ("--reattach", lambda story: story.leads["renamed"], 3, "belongs to lead"),
        ("--reattach", lambda story: story.leads["like_trade"], 2, "neither detached nor replaced"),
        ("--reopen", lambda story: story.ids["renamed"], 3, "osmleads undo"),
        ("--reopen", lambda story: story.ids["other_trade"], 3, "no answer"),
        (
            "--replaced",
            lambda story: story.town.candidate_id(story.leads["detached"], story.objects["detached"]),
            3,
            "only a reused_id",
        ),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_way_on(story, flag, subject, exit_code, said):
    ran = story.town.run("resolve", "--by", "tester", flag, subject(story))

    assert (ran.exit_code, said in ran.stderr) == (exit_code, True), ran


def test_closing_a_replaced_lead_can_be_undone(story):
    story.town.apply(story.town.must("undo", story.answered.id)["plan_id"])

    assert story.town.table.row(story.leads["renamed"])["business_status"] == ""
