"""Decisions on actions, and what becomes of them in the next plan."""

import shutil
from types import SimpleNamespace

import pytest

from osmleads.dbt.rules import shipped_project


@pytest.fixture(scope="module")
def story(story_town):
    town = story_town
    for number, name in enumerate(["Kept", "Refused", "Changes", "Gone"], 1):
        town.add(f"n{number}", name=name)
    town.scraped_lead("n4")
    no_snapshot = (town.load("2026-01-01"), town.run("plan", "town"))[1]
    town.snapshot()
    town.remove("n4")
    town.load("2026-02-01")
    town.load("2026-04-01")
    first = town.plan()
    ids = {action["object"]: action["id"] for action in first.actions}
    town.must("approve", first.id, "--by", "tester", "--id", ids["n2"], "--reject")
    by_kind = town.must("approve", first.id, "--by", "tester", "--kind", "create", "refresh")
    town.retag("n3", phone="+377 93 00 00 03")
    town.load("2026-05-01")
    return SimpleNamespace(
        town=town, no_snapshot=no_snapshot, first=first, ids=ids, by_kind=by_kind, second=town.plan()
    )


def decisions(story, plan):
    rows = story.town.sql("select * from ledger.action_state where plan_id = %s", [plan.id])
    names = {action["id"]: action["object"] for action in plan.actions}
    return {names[row["action_id"]]: row["decision"] for row in rows}


def test_a_plan_needs_a_snapshot_of_the_lead_table(story):
    assert (story.no_snapshot.exit_code, "osmleads load noco" in story.no_snapshot.stderr) == (3, True)


def test_approving_by_kind_implies_no_delete_and_overrules_no_rejection(story):
    assert story.by_kind["approved"] == 2
    assert decisions(story, story.first) == {"n1": "approved", "n2": "rejected", "n3": "approved", "n4": None}


def test_a_decision_carries_over_until_the_values_change(story):
    assert decisions(story, story.second) == {"n1": "approved", "n3": None, "n4": None}
    assert "rejected or undone earlier" in story.second.holds_for("n2")


def test_a_plan_says_what_differs_from_the_last(story):
    assert story.second.summary["since_last_plan"] == {
        "plan_id": story.first.id,
        "new": 1,
        "same": 2,
        "applied": 0,
        "dropped": 2,
    }


@pytest.mark.parametrize(
    ("arguments", "exit_code", "words"),
    [
        ("{first} --by tester --kind create", 3, "superseded"),
        ("{first} --by tester --id {n4}", 3, "superseded"),
        ("{second} --by tester --id {n4}", 2, "has no action"),
        ("999 --by tester --kind create", 2, "no plan 999"),
        ("{second} --by tester", 2, "exactly one"),
        ("{second} --by= --kind create", 2, "needs a name"),
        ("{second} --by=\u200b --kind create", 2, "is blank"),
        ("{second} --by NAME --kind create", 2, "is the placeholder"),
        ("{second} --by <name> --kind create", 2, "is the placeholder"),
    ],
)
def test_a_wrong_approval_records_nothing(story, arguments, exit_code, words):
    before = story.town.sql("select count(*) from ledger.action_decision")

    ran = story.town.run(
        "approve", *arguments.format(first=story.first.id, second=story.second.id, **story.ids).split()
    )

    assert (ran.exit_code, words in ran.stderr) == (exit_code, True)
    assert story.town.sql("select count(*) from ledger.action_decision") == before


def test_a_rejection_is_taken_back_in_its_own_plan(story):
    story.town.must("approve", story.first.id, "--by", "tester", "--id", story.ids["n2"])

    assert decisions(story, story.town.plan())["n2"] == "approved"


def test_schema_drift_stops_a_plan_and_names_the_column(story):
    table = story.town.table
    table.sql(f"alter table {table.relation} add column notes text")

    ran = story.town.run("plan", "town")

    table.sql(f"alter table {table.relation} drop column notes")
    assert (ran.exit_code, "notes" in ran.stderr) == (3, True), ran.stderr


def test_a_failed_data_test_records_nothing(story, tmp_path):
    town = story.town
    shipped = town.settings["dbt_project"]
    project = shutil.copytree(shipped, tmp_path / "project")
    model = project / "models" / "actions" / "actions.sql"
    model.write_text(f"select once.* from ({model.read_text()}) as once cross join generate_series(1, 2)")
    before = town.sql("select count(*) from ledger.plan")
    town.configure(dbt_project=str(project))

    ran = town.run("plan", "town")

    town.configure(dbt_project=shipped)
    assert (ran.exit_code, "actions_keep_to_the_safety_rules" in ran.stderr) == (3, True)
    assert town.sql("select count(*) from ledger.plan") == before


def test_a_profile_version_that_nobody_approved_cleans_nothing_up(story):
    seeds = story.town.folder / "seeds"
    seeds.mkdir()
    shipped = (shipped_project() / "seeds" / "profiles" / "profiles.csv").read_text()
    (seeds / "profiles.csv").write_text(shipped.replace("luxeillum,1,", "luxeillum,2,"))

    ran = story.town.run("plan", "town", "--cleanup", "luxeillum")

    shutil.rmtree(seeds)
    assert (ran.exit_code, "profile approve luxeillum" in ran.stderr) == (3, True)
