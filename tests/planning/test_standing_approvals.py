"""Approvals given in advance, and `approve --all`."""

import csv
from datetime import date, timedelta
from types import SimpleNamespace

import psycopg
import pytest

from osmleads.planning.withdrawing import withdraw_decisions
from tests.operations.story import copy_of
from tests.support.deciding import Desk

SOON = date.today() + timedelta(days=30)


@pytest.fixture(scope="module")
def planned(noco_story_town):
    """Two regions with the same plan: two cafés and a bar to create, two refreshes and a delete."""
    town = noco_story_town
    town.configure(regions={"coast": town.settings["regions"]["town"]})
    town.scraped_lead(town.add("n1", name="New Number", phone="+377 93 00 00 01"))
    town.scraped_lead(town.add("n2", name="Old Name", phone="+377 93 00 00 02"))
    town.scraped_lead(town.add("n3", name="Gone"))
    town.snapshot()
    for day in ("2026-01-01", "2026-02-01", "2026-04-01"):
        for region in ("town", "coast"):
            town.load(day, region)
        if day == "2026-01-01":
            town.plan()
            town.remove("n3")
            town.retag("n1", phone="+377 93 00 00 11")
            town.retag("n2", name="Old Name Bistro", phone="+377 93 00 00 12")
            town.add("n4", name="First Cafe")
            town.add("n5", name="Second Cafe")
            town.add("n6", name="Night Owl", amenity="bar")
    town.plans = [town.plan(), town.plan("coast")]
    return town


@pytest.fixture
def town(planned, postgres, tmp_path):
    town = copy_of(planned, postgres.create_database(template=planned.sidecar_dsn), tmp_path)
    yield town
    postgres.drop_database(town.sidecar_dsn)


def give(town, *options, cap=10):
    return town.must("standing", "add", "--by", "Ann", "--cap", cap, "--until", SOON, *options)


def approved(town, plan):
    rows = town.sql(
        "select osm_id from ledger.action_state join ledger.action on id = action_id "
        "where action.plan_id = %s and decision = 'approved'",
        [plan.id],
    )
    return {row["osm_id"] for row in rows}


def waiting(town, plan):
    return len(town.sql("select from ledger.open_row where plan_id = %s", [plan.id]))


def planned_again(town):
    """The town's actions in a new plan, without a build."""
    first = town.plans[0].id
    return SimpleNamespace(
        id=Desk(town, first).freeze(f"select * from ledger.action where plan_id = {first}")
    )


def action(plan, name):
    return plan.actions_for(name)[0]["id"]


def test_everything_named_leaves_the_delete_to_a_person(town):
    give(town, "--create", "*", "--refresh", "*")
    assert [approved(town, plan) for plan in town.plans] == [{1, 2, 4, 5, 6}] * 2
    assert waiting(town, town.plans[0]) == 1


def test_each_change_of_a_refresh_must_be_named(town):
    [cafes] = [row for row in town.must("standing", "patterns")["patterns"] if row["most_in_a_plan"] == 2]
    result = give(
        town, "--refresh", "Phone changed", "fone added", "--create", cafes["pattern"], "--region", "town"
    )
    assert [approved(town, plan) for plan in town.plans] == [{1, 4, 5}, set()]
    assert result["unseen_patterns"] == ["fone added"]


@pytest.mark.parametrize(
    ("named", "kind", "pattern", "expected"),
    [
        (["phone changed", "website changed"], "refresh", "phone, website changed", True),
        (["phone, website changed; blanks filled"], "refresh", "website changed", True),
        (["* changed"], "refresh", "marked CLOSED; phone changed", False),
        (["blanks filled"], "refresh", "email added", True),
        (["email added"], "refresh", "blanks filled", False),
        (["* reformatted"], "refresh", "status cleared", False),
        (["marked closed"], "refresh", "marked CLOSED (object gone)", True),
        (["marked CLOSED (name)"], "refresh", "marked CLOSED (name)", True),
        (["marked CLOSED (name)"], "refresh", "marked CLOSED (object gone)", False),
        (["c_fe*", "%"], "create", "cafe (food)", False),
        (["a\\*"], "create", "a\\b", True),
        (["fast_food (*)"], "create", "fast_food (food)", True),
        (["*"], "create", "a second row for its object", False),
        (["a second row for its object"], "create", "a second row for its object", True),
        ([], "create", "cafe", False),
    ],
)
def test_what_a_name_covers(planned, named, kind, pattern, expected):
    assert planned.sql("select ledger.covers(%s, %s, %s)", [named, kind, pattern]) == [{"covers": expected}]


def test_a_plan_beyond_one_cap_waits_whole(town):
    give(town, "--create", "*", "--region", "town", cap=2)
    give(town, "--refresh", "*")
    assert [approved(town, plan) for plan in town.plans] == [set(), {1, 2}]
    again = town.run("plan", "town").stdout
    assert "3 actions pass the cap of 2 of standing approval 1, so the plan waits for a person" in again


def test_a_persons_no_holds_before_and_after_and_for_changed_values(town):
    first, other = town.plans
    town.must("approve", first.id, "--by", "Ben", "--id", action(first, "n4"), "--reject")
    give(town, "--create", "*")
    town.must("approve", other.id, "--by", "Ben", "--id", action(other, "n5"), "--reject")
    assert [approved(town, plan) for plan in town.plans] == [{6}, {6}]

    town.objects = dict(town.objects)
    town.retag("n4", phone="+377 93 00 00 44")
    town.load("2026-05-01")
    later = town.plan()
    assert later.actions_for("n4") and approved(town, later) == {6}


def reject(town, plan, name):
    town.must("approve", plan.id, "--by", "Ben", "--id", action(plan, name), "--reject")


def test_a_rejection_suspends_its_pattern_until_new_data_comes(town):
    give(town, "--create", "*")
    reject(town, town.plans[0], "n4")
    assert [approved(town, plan) for plan in town.plans] == [{6}, {6}]
    assert waiting(town, town.plans[0]) == 4

    town.load("2026-04-01")
    same_data = town.plan()
    assert (approved(town, same_data), same_data.summary["standing"]["suspended"]) == ({6}, 1)

    town.load("2026-05-01")
    assert approved(town, town.plan()) == {5, 6}


def test_a_suspension_goes_and_comes_with_its_rejection(town):
    def take_back():
        with town.workspace.connect() as connection:
            [newest] = connection.execute(
                "select max(id) from ledger.action_decision where action_id = %s", [first]
            )
            withdraw_decisions(connection, "Ann", [newest["max"]], exactly=True)

    plan, first = town.plans[0], action(town.plans[0], "n4")
    give(town, "--create", "*")
    reject(town, plan, "n4")
    take_back()
    assert approved(town, plan) == {4, 5, 6}

    reject(town, plan, "n4")
    town.must("approve", plan.id, "--by", "Ann", "--id", first)
    later = planned_again(town)
    assert approved(town, later) == {4, 5, 6}
    take_back()
    assert approved(town, later) == {6}


def test_rejected_actions_count_toward_the_cap_while_anything_waits_that_came_with_them(town):
    give(town, "--create", "*", cap=2)
    reject(town, town.plans[0], "n4")
    assert approved(town, town.plan()) == set()
    town.load("2026-05-01")
    later = town.plan()
    assert (approved(town, later), later.summary["standing"]["beyond_cap"][0]["actions"]) == (set(), 3)

    town.objects = dict(town.objects)
    town.remove("n5", "n6")
    town.add("n7", name="Fresh Start")
    town.load("2026-06-01")
    assert approved(town, town.plan()) == {7}


@pytest.mark.parametrize("step", [1, -1], ids=["tight first", "wide first"])
def test_the_tightest_cap_holds_also_for_a_change_that_comes_with_another(town, step):
    for pattern, cap in [("phone changed", 1), ("* changed", 500)][::step]:
        give(town, "--refresh", pattern, cap=cap)

    assert approved(town, town.plans[0]) == approved(town, planned_again(town)) == set()


def test_a_new_region_waits_until_a_person_has_approved_something_there(town):
    give(town, "--create", "*")
    town.objects = {}
    town.settings["regions"]["hills"] = town.settings["regions"]["town"]
    town.configure()
    for key, name in {"n11": "High Pasture", "n12": "Goat Track"}.items():
        town.add(key, name=name)
    town.load("2026-04-01", "hills")

    assert "2 actions left to a person, since nobody has approved" in town.run("plan", "hills").stdout
    unseen = town.plan("hills")
    assert approved(town, unseen) == set()

    town.must("approve", unseen.id, "--by", "Ben", "--id", action(unseen, "n11"))
    assert approved(town, town.plan("hills")) == {11, 12}


def test_a_file_made_before_the_approval_can_still_say_no(town, tmp_path):
    plan = town.plans[0]
    sheet = decided_sheet(town, plan, tmp_path, {"First Cafe": "no"})
    give(town, "--create", "*")
    town.must("approve", plan.id, "--by", "Ben", "--file", sheet)
    assert approved(town, plan) == {6}


def test_revoking_returns_to_a_person_what_no_person_approved(town):
    plan = town.plans[0]
    approval = give(town, "--create", "*")["approval_id"]
    town.must("approve", plan.id, "--by", "Ben", "--id", action(plan, "n4"))
    assert town.must("standing", "revoke", approval, "--by", "Ben")["changed"]
    assert (approved(town, plan), waiting(town, plan)) == ({4}, 5)
    assert approved(town, planned_again(town)) == {4}
    assert "revoked by Ben" in town.run("standing", "list").stdout


def test_an_expired_approval_approves_nothing(town):
    give(town, "--create", "*")
    town.sql(
        "set session_replication_role = replica; update ledger.standing_approval set valid_until = current_date - 2"
    )
    assert approved(town, town.plans[0]) == approved(town, planned_again(town)) == set()
    assert "expired after" in town.run("standing", "list").stdout


def test_the_ledger_refuses_a_standing_approval_of_a_delete(town):
    give(town, "--create", "*")
    with pytest.raises(psycopg.IntegrityError, match="never a delete"):
        town.sql(
            "insert into ledger.action_decision (action_id, decision, decided_by, action_hash, standing_approval_id) "
            "values (%s, 'approved', 'Ann', '', 1)",
            [action(town.plans[0], "n3")],
        )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--until", SOON], "Name patterns"),
        (["--until", SOON, "--create", " "], "is blank"),
        (["--until", "2020-01-01", "--create", "*"], "within the next 366 days"),
        (["--until", SOON + timedelta(days=366), "--create", "*"], "within the next 366 days"),
        (["--until", SOON, "--create", "*", "--region", "atlantis"], "atlantis"),
    ],
)
def test_a_wrong_call_records_nothing(town, options, cause):
    ran = town.run("standing", "add", "--by", "Ann", "--cap", 5, *options)
    assert (ran.exit_code, cause in ran.stderr) == (2, True)
    assert town.must("standing", "list") == {"approvals": []}


def decided_sheet(town, plan, folder, decisions):
    town.must("review", plan.id, "--out", folder / str(plan.id))
    path = folder / str(plan.id) / "actions.csv"
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"decision": decisions.get(row["name"], "")} for row in rows)
    return path


def test_all_by_kind_takes_the_regions_in_use(town):
    assert len(town.must("approve", "--all", "--by", "Ben", "--kind", "refresh")["plans"]) == 2
    town.must("region", "retire", "coast", "--by", "Ben")
    assert town.must("approve", "--all", "--by", "Ben", "--kind", "create")["approved"] == 3
    assert [approved(town, plan) for plan in town.plans] == [{1, 2, 4, 5, 6}, {1, 2}]


def test_all_by_id_records_every_plan_or_none(town):
    ids = [action(town.plans[0], "n4"), action(town.plans[1], "n5")]
    assert town.run("approve", "--all", "--by", "Ben", "--id", *ids, 999_999).exit_code == 2
    assert approved(town, town.plans[0]) == set()
    assert town.must("approve", "--all", "--by", "Ben", "--id", *ids)["approved"] == 2
    assert [approved(town, plan) for plan in town.plans] == [{4, 5}] * 2


def test_all_reads_a_file_with_rows_of_two_plans(town, tmp_path):
    first = decided_sheet(town, town.plans[0], tmp_path, {"First Cafe": "yes"})
    second = decided_sheet(town, town.plans[1], tmp_path, {"Night Owl": "no"})
    first.write_bytes(first.read_bytes() + second.read_bytes().split(b"\n", 1)[1])
    result = town.must("approve", "--all", "--by", "Ben", "--file", first)
    assert (result["approved"], result["rejected"], len(result["plans"])) == (1, 1, 2)


def test_what_was_written_stays_approved_and_is_written_once(town):
    """The last, since it writes to the table that the copies share."""
    approval = give(town, "--create", "*", "--refresh", "phone changed")["approval_id"]
    result = town.must("apply", "--all")
    assert (result["applied"], len(town.table.rows())) == (4, 6)
    assert town.must("status")["regions"]["coast"]["plans"][0]["skipped"] == 4
    town.must("standing", "revoke", approval, "--by", "Ben")
    assert approved(town, town.plans[0]) == {1, 4, 5, 6}
    assert town.must("standing", "list")["approvals"][0]["applied"] == 4
    assert "standing approval 1" in town.run("explain", "node/4").stdout
