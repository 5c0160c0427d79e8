"""An action rests on the answers that led to it: against a real NocoDB, by the command line."""

from types import SimpleNamespace

import pytest

from osmleads.serve.home import regions

# What is answered, and about which object.
ANSWERS = {
    "renamed": ("accept", "n1"),
    "closed": ("replaced", "n2"),
    "deleted": ("reject", "w3"),
    "moved": ("accept", "w4"),
    "twinned": ("reject", "w5"),
    "buried": ("accept", "n6"),
}
each_answer = pytest.mark.parametrize("case", ANSWERS)


def resolve(town, *arguments, by="Ann"):
    return town.run("resolve", "--by", by, *arguments)


def table(town):
    return {(row["name"], row["phone"], row["business_status"]) for row in town.table.rows()}


def questions(town):
    return {row["noco_record_id"] for row in town.sql(QUESTIONS)}


QUESTIONS = "select noco_record_id from ledger.open_row join ledger.stored_candidate using (id, kind)"


def ask(town, seen):
    names = ("McCarthy's", "Old Anchor", "Miramar", "Gull's Nest", "Twin Peaks", "Phoenix")
    seen.leads = {
        case: town.scraped_lead(town.add(f"n{number}", name=name))
        for number, (case, name) in enumerate(zip(ANSWERS, names, strict=True), 1)
    }
    town.snapshot()
    town.load("2025-06-01")
    phoenix = town.objects.pop("n6")
    town.load("2025-08-01")
    town.apply(town.month("2025-10-01").id)
    town.objects["n6"] = phoenix
    town.retag("n1", name="Trinity Irish Bar")
    town.retag("n2", name="Lantern")
    town.add("w3", name="Miramar", near="n3", metres=30)
    town.add("w4", name="Gull's Nest", near="n4", metres=30, phone="+377 93 00 00 04")
    town.add("w5", name="Twin Peaks", near="n5", metres=30, phone="+377 93 00 00 05")
    town.add("n7", name="Bystander")
    town.remove("n3", "n4")
    town.load("2026-01-01")
    town.month("2026-04-01")
    seen.before = table(town)


def answer_all(town, seen):
    ids = {case: town.candidate_id(seen.leads[case], name) for case, (_, name) in ANSWERS.items()}
    for case, (word, _) in ANSWERS.items():
        assert resolve(town, f"--{word}", ids[case]).exit_code == 0
    plan = town.plan()
    town.approve(plan.id)
    return ids, plan


def take_back_before_the_write(town, seen):
    ids, seen.plan = answer_all(town, seen)
    seen.taken_back = {case: resolve(town, "--reopen", number).stdout for case, number in ids.items()}
    seen.asked_at_once = questions(town)
    seen.status = town.must("status")["regions"]["town"]["waiting"]
    with town.workspace.connect() as connection:
        seen.home = regions(connection, town.workspace, None)["steps"]
    seen.by_kind = town.approve(seen.plan.id)
    seen.by_id = town.run(
        "approve", seen.plan.id, "--by", "Ann", "--id", seen.plan.actions_for("n6")[0]["id"]
    )
    seen.applied = town.must("apply", seen.plan.id)
    seen.after_apply = table(town)
    seen.next_plan = town.plan()
    seen.asked_by_the_plan = questions(town)


def change_after_a_plan(town, seen):
    number = town.candidate_id(seen.leads["moved"], "w4")
    resolve(town, "--accept", number)
    town.plan()
    seen.by_colleague = resolve(town, "--reject", number, by="Ben")
    seen.changed = resolve(town, "--reject", number)
    seen.after_change = town.plan()
    resolve(town, "--reopen", number)


def take_back_after_the_write(town, seen):
    ids, seen.written_plan = answer_all(town, seen)
    town.must("apply", seen.written_plan.id)
    seen.written = table(town)
    seen.too_late = {case: resolve(town, "--reopen", number) for case, number in ids.items()}
    seen.change_too_late = resolve(town, "--reject", ids["renamed"])
    town.apply(town.must("undo", seen.written_plan.id)["plan_id"])
    seen.after_undo = {case: resolve(town, "--reopen", number) for case, number in ids.items()}


@pytest.fixture(scope="module")
def story(noco_story_town):
    seen = SimpleNamespace()
    for chapter in (ask, take_back_before_the_write, change_after_a_plan, take_back_after_the_write):
        chapter(noco_story_town, seen)
    return seen


def test_the_answers_lead_to_a_rename_a_closure_a_delete_and_creates(story):
    assert story.plan.summary["actions"] == {"create": 5, "refresh": 3, "delete": 1, "restore": 0}
    assert {name for name, *_ in story.written - story.before} == {
        *("Trinity Irish Bar", "Old Anchor", "Lantern", "Gull's Nest", "Twin Peaks", "Phoenix", "Bystander")
    }


def test_only_what_rests_on_no_withdrawn_answer_is_written(story):
    assert story.after_apply ^ story.before == {("Bystander", "", "")}
    assert (story.applied["applied"], story.applied["outdated"]) == (1, 8)


@each_answer
def test_the_question_returns_at_once_and_the_next_plan_keeps_it(story, case):
    assert "1 answer taken back" in story.taken_back[case]
    assert story.leads[case] in story.asked_at_once & story.asked_by_the_plan
    assert story.next_plan.actions == []


def test_status_and_the_home_page_say_to_plan(story):
    assert any("outdated 8 actions" in task and task.endswith("osmleads plan town") for task in story.status)
    planning, applying = story.home
    assert {plan["region"] for plan in planning["plans"]} == {"town"}
    assert applying["commands"] == (f"apply {story.plan.id}",)


def test_no_approval_brings_an_outdated_action_back(story):
    assert (story.by_kind["approved"], story.by_kind["outdated"]) == (1, 8)
    assert (story.by_id.exit_code, "osmleads plan town" in story.by_id.stderr) == (3, True)


def test_ones_own_answer_can_be_changed_after_a_plan(story):
    assert (story.by_colleague.exit_code, "was accepted by Ann" in story.by_colleague.stderr) == (3, True)
    assert story.changed.exit_code == 0
    assert story.after_change.kinds_for("w4") == ["create"]
    assert story.after_change.object_of(story.leads["moved"]) == "n4"


@each_answer
def test_a_written_answer_is_taken_back_only_after_an_undo(story, case):
    for refused in (story.too_late[case], story.change_too_late):
        assert (refused.exit_code, f"osmleads undo {story.written_plan.id}" in refused.stderr) == (3, True)
    assert story.after_undo[case].exit_code == 0, story.after_undo[case].stderr


def test_an_answer_that_is_taken_back_while_a_plan_is_built_makes_it_start_over(town, monkeypatch):
    from osmleads.planning import planner

    lead = town.scraped_lead(town.add("n1", name="McCarthy's"))
    town.retag("n1", name="Trinity Irish Bar")
    town.month("2026-01-01")
    number, summarize = town.candidate_id(lead, "n1"), planner.summarize_build
    resolve(town, "--accept", number)

    def take_back_meanwhile(*arguments):
        resolve(town, "--reopen", number)
        return summarize(*arguments)

    monkeypatch.setattr(planner, "summarize_build", take_back_meanwhile)

    assert town.plan().actions == []
