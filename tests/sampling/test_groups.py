"""What waits, by the question that it asks, and that each count is the length of its list."""

from dataclasses import replace

import pytest
from psycopg.types.json import Jsonb

from osmleads.planning import answering, approving
from osmleads.sampling.groups import Group, open_groups, row_ids
from osmleads_core.sidecar.connection import scalar
from tests.support.open_rows import ask, ask_about

LIKELY = Group("match", purpose="likely")
CREATES = Group("create", purpose="usual")
COLLISIONS = Group("collision", purpose="usual")
SIDE = {"kind": "collision", "is_suggested": False}


def sizes(ledger, region=None):
    return {(each.group.kind, each.group.purpose): each.rows for each in open_groups(ledger, region)}


def test_the_same_question_in_many_regions_is_one_group(ledger, plan):
    shared, *_ = ask_about(ledger, range(1, 4))
    ask_about(ledger, range(4, 6), region="port", score=0.96)
    ledger.execute("insert into ledger.listed_candidate values ('port', %s)", [shared])
    ask_about(ledger, [6, 7], score=0.05, is_suggested=False)
    ask_about(ledger, [8], score=0.049, is_suggested=False)
    plan("create", range(10, 14))

    assert [(each.group, each.rows, each.suggested, each.rows_by_region) for each in open_groups(ledger)] == [
        (LIKELY, 5, 5, {"town": 3, "port": 3}),
        (CREATES, 4, 0, {"town": 4}),
        (Group("match", purpose="usual"), 2, 0, {"town": 2}),
        (Group("match", purpose="unlikely"), 1, 0, {"town": 1}),
    ]


def test_a_narrowed_list_has_only_its_own_rows(ledger):
    high, low = ask_about(ledger, [1, 2]), ask_about(ledger, [3], score=0.96)

    assert row_ids(ledger, replace(LIKELY, max_score=0.97)) == low
    assert row_ids(ledger, replace(LIKELY, min_score=0.97), after=high[0]) == high[1:]
    assert row_ids(ledger, replace(LIKELY, pattern="match from 0.95, suggested")) == low


def test_an_actions_purpose_is_its_plans_or_a_suspicion_from_any_region_or_a_closing(ledger, plan):
    closed = {"business_status": "CLOSED"}
    plan("refresh", [1, 2, 3], after=closed)
    plan("refresh", [1], region="port", after=closed, evidence={"suspicion": "many closures"})
    plan("refresh", [4], region="hill")
    plan("delete", [5], plan_kind="cleanup")

    assert sizes(ledger) == {
        ("refresh", "suspicious"): 2,
        ("refresh", "closing"): 2,
        ("refresh", "usual"): 1,
        ("delete", "cleanup"): 1,
    }
    assert len(row_ids(ledger, Group("refresh", region="town", purpose="closing"))) == 2


def test_a_collision_is_listed_by_its_suggested_side_or_else_its_first(ledger):
    for_object = SIDE | {"osm_id": 1, "collision": {"rival_leads": 3}}
    first, suggested, _ = ask(ledger, [for_object | {"lead": n, "is_suggested": n == 2} for n in (1, 2, 3)])
    of_town, of_port = ask(
        ledger, [SIDE | {"lead": 4, "osm_id": 4}, SIDE | {"lead": 4, "osm_id": 5, "region": "port"}]
    )

    assert row_ids(ledger, COLLISIONS) == [suggested, of_town]
    assert row_ids(ledger, Group("collision", region="port")) == [of_port]
    assert open_groups(ledger) == [(COLLISIONS, 2, {"town": 2, "port": 1}, True, 1)]
    answering.answer(ledger, "Ann", {suggested: "reject"})
    assert row_ids(ledger, COLLISIONS) == [first, of_town]
    assert open_groups(ledger) == [(COLLISIONS, 2, {"town": 2, "port": 1}, False, 0)]


@pytest.mark.parametrize(
    ("changes", "pattern"),
    [
        ([["website", "http://www.a-b.test", "https://a-b.test/"]], "website reformatted"),
        ([["website", "https://a-b.test", "https://ab.test"]], "website changed"),
        ([["phone", "+377 93-25", "+3779325"]], "phone reformatted"),
        ([["address", "1-3 High St", "13 High St"]], "address changed"),
        ([["email", None, "a@b.test"]], "email added"),
        ([["city", "", "Monaco"], ["name", "A", "B"], ["phone", "", "1"]], "name changed; blanks filled"),
        ([["business_status", "", "CLOSED"]], "marked CLOSED"),
        ([["phone", "1", None]], "phone cleared"),
    ],
)
def test_a_refreshs_pattern_tells_new_values_from_new_spellings(ledger, changes, pattern):
    sides = [Jsonb({change[0]: change[side] for change in changes} | {"job_status": side}) for side in (1, 2)]

    assert scalar(ledger, "select ops_shared.refresh_pattern(%s, %s, null)", sides) == pattern


def test_an_action_that_was_rejected_in_another_region_waits_nowhere(ledger, plan):
    town, _ = plan("create", [1, 2]), plan("create", [1, 2], region="port")

    approving.approve(ledger, town, "Ben", ids=row_ids(ledger, CREATES, limit=1), reject=True)

    assert open_groups(ledger)[0].rows_by_region == {"town": 1, "port": 1}
