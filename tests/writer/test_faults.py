"""Whatever happens to a call, each action takes effect exactly once, or is reported."""

import json
import os
import random
import signal

import pytest

from benchmarks.faults import count_steps, survive, survive_kill
from osmleads.cli import main
from osmleads_core.sidecar.errors import Failed, Refused
from tests.support.proxy import (
    answers,
    followed_by,
    lost_after,
    lost_before,
    preceded_by,
    token_revoked,
    writes_nothing,
)
from tests.support.writing import KINDS


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "fault",
    [
        "connection lost before the request",
        "reply lost after the commit",
        "time-out whose write lands later",
        "429",
        "500",
        "502 with HTML after the commit",
        "200 that wrote nothing",
        "revoked token",
        "lost sidecar",
    ],
)
def test_a_fault_leaves_no_flaw(stage, kind, fault):
    assert survive(stage, kind, fault) == []


def test_a_restart_of_nocodb_leaves_no_flaw(stage):
    """A restart takes long, so the kinds share one here. The long run gives each its own."""
    actions = [action for kind in KINDS for action in stage.approve(kind, 2)]
    stage.proxy.inject(None, None, followed_by(stage.sandbox.stop_noco))
    try:
        first = stage.apply()
        assert stage.flaws(actions, finished=False) == []
    finally:
        stage.sandbox.start_noco()

    assert (first.applied, first.exit_code) == (3, 1)
    assert "502" in first.stopped
    assert stage.apply().applied == 3
    assert stage.flaws(actions) == []


@pytest.mark.parametrize("kind", KINDS)
def test_kill_9_at_a_sample_of_steps_leaves_no_flaw(stage, kind):
    steps = count_steps(stage, kind)
    # Steps 1 and 2 lie just before and just after the first call.
    for step in (1, 2, *random.Random(kind).sample(range(3, steps), 3)):
        assert survive_kill(stage, kind, step) == [], step


def test_writes_go_alone_first_and_then_in_batches(stage):
    stage.configure(writer={"create_batch": 4, "update_batch": 3})
    actions = stage.approve("create", 7) + stage.approve("refresh", 5) + stage.approve("delete", 2)

    result = stage.apply()

    assert [(request.method, len(request.rows)) for request in stage.proxy.writes] == [
        *[("PATCH", 1), ("PATCH", 3), ("PATCH", 1)],
        *[("POST", 1), ("POST", 4), ("POST", 2)],
        *[("DELETE", 1), ("DELETE", 1)],
    ]
    assert (result.applied, result.warnings, result.exit_code) == (14, [], 0)
    assert stage.flaws(actions) == []

    again = stage.apply()
    assert (again.applied, again.exit_code, len(stage.proxy.writes)) == (0, 0, 8)


@pytest.mark.parametrize(("kind", "reason"), [("create", "rejected"), ("refresh", "not_written")])
def test_one_bad_row_fails_alone_and_is_tried_again(stage, kind, reason):
    actions = stage.approve(kind, 5)
    bad_phone = actions[3]["values_after"]["phone"]

    def spoil(request, forward):
        for row in request.rows:
            if row["phone"] == bad_phone:
                row["phone"] += "\0"
        return forward(request)

    stage.proxy.inject(then=spoil)
    result = stage.apply()

    assert (result.applied, result.failed_by_reason, result.exit_code) == (4, {reason: 1}, 1)
    assert list(result.failures) == [actions[3]["id"]]
    assert stage.flaws(actions, finished=False) == []

    stage.proxy.heal()
    assert stage.apply().applied == 1
    assert stage.flaws(actions) == []


def test_a_batch_that_wrote_nothing_is_halved_before_the_next(stage):
    stage.configure(writer={"update_batch": 2})
    actions = stage.approve("refresh", 5)
    stage.proxy.inject(None, writes_nothing)

    assert stage.apply().applied == 5
    assert [len(request.rows) for request in stage.proxy.writes] == [1, 2, 1, 1, 2]
    assert stage.flaws(actions) == []


def test_a_row_that_always_draws_a_500_fails_alone(stage):
    actions = stage.approve("refresh", 4)

    def choke(request, forward):
        is_bad = any(row["Id"] == actions[2]["noco_record_id"] for row in request.rows)
        return answers(500)(request, forward) if is_bad else forward(request)

    stage.proxy.inject(then=choke)
    result = stage.apply()

    assert (result.applied, list(result.failures), result.stopped) == (3, [actions[2]["id"]], None)


def test_a_server_that_stays_away_stops_the_run_after_three_repeats(stage):
    stage.approve("refresh", 3)
    stage.proxy.inject(then=answers(503))

    result = stage.apply()

    assert len(stage.proxy.writes) == 4
    assert (result.applied, result.failed, result.pending, result.exit_code) == (0, 1, 2, 1)


def test_a_batch_follows_no_write_that_was_not_proven(stage):
    stage.approve("refresh", 3)
    stage.proxy.inject(then=writes_nothing)

    assert stage.apply().failed_by_reason == {"not_written": 3}
    assert [len(request.rows) for request in stage.proxy.writes] == [1, 1, 1]


def test_a_server_that_updates_other_rows_too_gets_no_batch(stage):
    [first, *_] = stage.approve("refresh", 3)
    bystander = stage.scraper.create(name="Bystander")
    stage.proxy.inject(
        followed_by(lambda: stage.scraper.update(bystander, phone=first["values_after"]["phone"]))
    )

    result = stage.apply()

    assert f"also hit lead {bystander}" in result.stopped
    assert len(stage.proxy.writes) == 1


def test_a_lost_create_is_sent_again_only_after_the_settling_period(stage):
    stage.configure(writer={"settle_seconds": 0.7})
    actions = stage.approve("create")
    stage.proxy.inject(lost_before)

    stage.apply()

    lost, repeated = stage.proxy.writes
    assert repeated.time - lost.time >= 0.7
    assert stage.flaws(actions) == []


def test_a_create_that_lands_after_it_was_given_up_becomes_the_lead(stage):
    stage.configure(writer={"retries": 0})
    actions = stage.approve("create")
    stage.proxy.inject(lost_before)
    assert stage.apply().failed == 1

    stage.proxy.forward(stage.proxy.writes[0])

    assert stage.apply().applied == 1
    assert len(stage.proxy.writes) == 1
    assert stage.flaws(actions) == []


def test_a_twin_that_lands_after_the_repeat_is_reported(stage):
    [action] = stage.approve("create")
    stage.proxy.inject(lost_before)
    stage.apply()

    stage.proxy.forward(stage.proxy.writes[0])
    [warning] = stage.apply().warnings

    lead, twin = (row["id"] for row in stage.rows_of(action))
    assert (warning.reason, warning.noco_record_id) == ("late_twin", lead)
    assert f"also row {twin}" in warning.detail
    stage.person.delete(twin)
    assert stage.apply().warnings == []


def test_a_repeat_is_checked_again(stage):
    [action] = stage.approve("delete")

    def edit_and_drop(request, forward):
        stage.person.update(action["noco_record_id"], name="Ours")

    stage.proxy.inject(edit_and_drop)

    assert stage.apply().skipped_by_reason == {"lead_changed": 1}
    assert [row["name"] for row in stage.rows_of(action)] == ["Ours"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_database_that_does_not_show_our_write_stops_the_run(stage, kind):
    """The API writes to a table that the read connection does not see, as with a stale copy."""
    actions = stage.approve(kind, 2)

    def other_table(request, forward):
        if request.method != "GET":
            return writes_nothing(request, forward)
        if not stage.proxy.writes:
            return forward(request)
        is_first_page = "999999" not in request.path
        return answers(200, json={"list": [{"Id": 999999}] * is_first_page})(request, forward)

    stage.proxy.inject(then=other_table, on=("GET", "POST", "PATCH", "DELETE"))
    result = stage.apply()

    assert "show different rows" in result.stopped
    assert stage.events(actions[0]) == ["intent"]
    with pytest.raises(Failed, match="show different rows"):
        stage.apply()
    assert len(stage.proxy.writes) == 1


def test_an_open_intent_is_settled_even_if_its_plan_is_then_refused(stage):
    actions = stage.approve("create")
    stage.proxy.inject(followed_by(stage.cut_sidecar))
    assert main(["--config", str(stage.config), "apply", str(stage.plan_id)]) == 1
    assert stage.events(actions[0]) == ["intent"]

    stage.approve("delete")
    stage.configure(safety={"max_snapshot_age_days": 1})
    stage.wait_for_writer()

    with pytest.raises(Refused, match="max_snapshot_age_days"):
        stage.apply()
    assert stage.flaws(actions) == []


def test_a_token_revoked_while_a_write_is_in_doubt_leaves_it_open(stage):
    [action] = stage.approve("refresh")
    stage.proxy.inject(lost_before, token_revoked)

    result = stage.apply()

    assert "refused the API token" in result.stopped
    assert stage.events(action) == ["intent", "intent"]


def test_a_server_that_only_trashes_a_row_has_deleted_it(stage):
    [action] = stage.approve("delete")

    def trash(request, forward):
        stage.noco_sql("update {leads} set __nc_deleted = true where id = %s", action["noco_record_id"])
        return writes_nothing(request, forward)

    stage.proxy.inject(trash)

    assert stage.apply().applied == 1
    assert stage.flaws([action]) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_at_the_end_of_the_batch(stage, capsys, number):
    stage.configure(writer={"create_batch": 2})
    actions = stage.approve("create", 5)
    stage.proxy.inject(None, preceded_by(lambda: os.kill(os.getpid(), number)))

    exit_code = main(["--config", str(stage.config), "apply", str(stage.plan_id), "--json"])

    told = json.loads(capsys.readouterr().out)
    assert (exit_code, told["applied"], told["pending"]) == (1, 3, 2)
    assert [stage.events(action) for action in actions] == [["intent", "applied"]] * 3 + [[]] * 2


def test_a_reply_lost_after_the_commit_costs_no_second_call(stage):
    stage.configure(writer={"settle_seconds": 600})
    stage.approve("create")
    stage.proxy.inject(lost_after)

    assert stage.apply().applied == 1
    assert len(stage.proxy.writes) == 1
