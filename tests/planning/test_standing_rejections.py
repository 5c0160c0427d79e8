"""A person's no, across two overlapping regions and a real NocoDB, and the ways back from it."""

import shlex
from types import SimpleNamespace

import pytest

from tests.support.proxy import FaultProxy, preceded_by

GONE = {"n1": "Kept Lead", "n2": "Goes Away", "n3": "Saved Late"}
NEW = {"n4": "Unwanted", "n5": "Welcome", "n6": "New Phone", "n7": "Second Thoughts"}


def names(town):
    return {row["name"] for row in town.table.rows()}


def decide(town, plan, name, *options):
    return town.run("approve", plan.id, "--by", "Ben", "--id", plan.actions_for(name)[0]["id"], *options)


def states(town, plan):
    rows = town.sql("select * from ledger.action_state where plan_id = %s", [plan.id])
    objects = {action["id"]: action["object"] for action in plan.actions}
    return {objects[row["action_id"]]: row["decision"] for row in rows}


def overlap(town, seen):
    town.configure(regions={"coast": town.settings["regions"]["town"]})
    for key, name in (GONE | NEW).items():
        town.add(key, name=name)
    for key in GONE:
        town.scraped_lead(key)
    town.snapshot()
    for date in ("2026-01-01", "2026-02-01", "2026-04-01"):
        for region in ("town", "coast"):
            town.load(date, region)
        town.remove(*GONE.keys() & town.objects.keys())
    seen.first = town.plan()
    town.approve(seen.first.id, "delete")
    seen.other = town.plan("coast")
    town.approve(seen.first.id, "create")
    seen.inherited = states(town, seen.other)
    for key in ("n1", "n4", "n6", "n7"):
        decide(town, seen.first, key, "--reject")
    town.approve(seen.other.id)
    seen.after_rejections = states(town, seen.other)
    seen.status = town.must("status")["regions"]["coast"]["plans"][0]


def retire(town, seen):
    for region in ("town", "coast"):
        town.must("region", "retire", region, "--by", "Ben")
    seen.retired = [town.run("apply", "--all"), town.run("apply", seen.first.id)]
    seen.names_while_retired = names(town)
    for region in ("town", "coast"):
        town.must("region", "reinstate", region, "--by", "Ben")


def apply_while_ben_rejects(town, seen):
    url = town.settings["noco"]["url"]
    proxy = FaultProxy(url)

    def reject():
        seen.during_apply = {key: decide(town, seen.other, key, "--reject") for key in ("n3", "n5")}

    proxy.inject(preceded_by(reject))
    town.configure(noco={"url": proxy.url})
    seen.applied = town.run("apply", "--all", "--json")
    town.configure(noco={"url": url})
    proxy.close()
    seen.names_after_apply = names(town)


def undo_and_change_the_settings(town, seen):
    town.apply(town.must("undo", seen.first.id)["plan_id"])
    town.configure(regions={"town": town.settings["regions"]["town"] | {"countries": ["FR", "IT"]}})
    town.retag("n4", opening_hours="24/7")
    town.retag("n6", phone="+377 93 00 00 06")
    town.load("2026-05-01")
    seen.second = town.plan()


def ask_again(town, seen):
    seen.rejections = {each["name"]: each for each in town.must("rejections")["rejections"]}
    for name in ("Kept Lead", "Second Thoughts", "Goes Away"):
        town.must(*shlex.split(seen.rejections[name]["way_back"].replace("NAME", "Ann"))[1:])
    [tombstone] = town.sql("select id from ledger.adoption_candidate where kind = 'tombstone'")
    town.must("resolve", "--by", "Ann", "--accept", tombstone["id"])
    seen.third = town.plan()
    seen.asked_again = states(town, seen.third)
    town.apply(seen.third.id)


@pytest.fixture(scope="module")
def story(noco_story_town):
    seen = SimpleNamespace(town=noco_story_town)
    for chapter in (overlap, retire, apply_while_ben_rejects, undo_and_change_the_settings, ask_again):
        chapter(seen.town, seen)
    return seen


def test_an_approval_holds_in_the_other_region_whichever_was_planned_first(story):
    assert story.inherited == dict.fromkeys(GONE | NEW, "approved")


def test_a_rejection_in_one_region_holds_in_the_other_and_no_approval_by_kind_overturns_it(story):
    rejected = {key for key, decision in story.after_rejections.items() if decision == "rejected"}

    assert rejected == {"n1", "n4", "n6", "n7"}
    assert (story.status["rejected"], story.status["to_apply"]) == (4, 3)


def test_apply_writes_nothing_that_was_rejected_in_either_plan_and_the_rest_once(story):
    assert story.names_after_apply == {"Kept Lead", "Saved Late", "Welcome"}
    assert (story.applied.exit_code, story.applied.json["applied"]) == (0, 2)


def test_a_rejection_during_an_apply_holds_or_is_told_that_it_comes_too_late(story):
    in_time, too_late = story.during_apply["n3"], story.during_apply["n5"]

    assert (in_time.exit_code, too_late.exit_code) == (0, 3)
    assert f"osmleads undo {story.first.id}" in too_late.stderr


def test_a_retired_regions_plan_is_refused(story):
    assert [(ran.exit_code, "is retired" in ran.stdout + ran.stderr) for ran in story.retired] == [
        (3, True)
    ] * 2
    assert story.names_while_retired == set(GONE.values())


def test_a_rejected_create_outlasts_other_countries_but_not_a_change_of_the_business(story):
    assert "rejected or undone earlier" in story.second.holds_for("n4")
    assert [action["object"] for action in story.second.actions if action["kind"] != "refresh"] == ["n6"]


def test_the_hold_names_the_command_that_lists_the_ways_back(story):
    assert any("osmleads rejections" in hold["reason"] for hold in story.second.summary["held"])
    assert "tombstone" in story.rejections["Welcome"]["way_back"]
    assert story.town.must("rejections", "node/4")["count"] == 1


def test_what_is_asked_for_again_returns_approved_only_if_its_values_are_the_very_same(story):
    [before], [after] = (plan.actions_for("n7") for plan in (story.first, story.third))

    assert before["fingerprint"] != after["fingerprint"]
    assert [story.asked_again[key] for key in ("n1", "n5", "n7")] == ["approved", None, None]
    assert "n4" not in story.asked_again


def test_an_undone_create_is_created_again_once_its_tombstone_is_accepted(story):
    assert names(story.town) == {"Saved Late", "Welcome", "New Phone", "Second Thoughts"}


def test_an_undone_delete_is_held_until_a_person_asks_for_it_again(story):
    assert story.rejections["Goes Away"]["is_undone"]
    assert "rejected or undone earlier" in story.second.holds_for("n2")
    assert (story.third.kinds_for("n2"), story.asked_again["n2"]) == (["delete"], "approved")
    assert "Goes Away" not in names(story.town)


def test_a_rejection_outlasts_a_change_of_the_rule_that_says_what_it_covers(town):
    town.add("n1", name="Unwanted")
    town.add("n2", name="Welcome")
    first = town.month("2026-01-01")
    decide(town, first, "n1", "--reject")
    town.sql("""
        create or replace function ops_shared.action_subject(kind text, values_before jsonb, evidence jsonb)
        returns jsonb language sql return jsonb_build_array(kind, evidence #> '{payload,tags,name}')
    """)
    town.retag("n1", phone="+377 93 00 00 01")
    town.load("2026-02-01")

    second = town.plan()

    assert [action["object"] for action in second.actions] == ["n2"]
    assert "rejected or undone earlier" in second.holds_for("n1")
