"""What an alert says, what it never says, and that a failed one fails nothing."""

import json

import pytest

from osmleads.alerts.failures import alert_on_apply, alert_on_regions
from osmleads.alerts.sending import MAX_LINES, send_alert
from osmleads_core.sidecar.locks import region_lock, writer_lock
from osmleads_writer.result import ApplyResult
from tests.support.receiver import URL_SECRET


@pytest.fixture(scope="module")
def copy(story, copies):
    return copies(story.town)


@pytest.fixture
def town(copy, receiver):
    copy.configure(safety={"max_snapshot_age_days": 36500})
    receiver.listen_to(copy)
    return copy


def test_a_refused_region_is_told(town, receiver):
    with town.workspace.connect() as connection, region_lock(connection, "town"):
        assert town.run("run", "--all").exit_code == 3
    [alert] = receiver.alerts
    assert alert["message"].startswith("town: refused. Another osmleads")


def test_a_refused_apply_is_told_but_no_dry_run_or_typing_error(town, receiver):
    with town.workspace.connect() as connection, writer_lock(connection):
        assert [town.run("apply", "--all", *more).exit_code for more in ([], ["--dry-run"])] == [3, 3]
    assert [town.run("apply", 999).exit_code, town.run("run", "atlantis").exit_code] == [2, 2]
    assert [alert["title"] for alert in receiver.alerts] == ["osmleads: `apply` was refused"]


def test_old_data_is_told_by_the_run_and_by_the_digest(town, receiver):
    town.configure(safety={"max_snapshot_age_days": 1})
    alert_on_regions(
        town.workspace, {"town": {"outcome": "planned", "plan": {"data_time": "2026-05-20T00:00:00+00:00"}}}
    )
    town.must("digest")
    assert ["too old for deletes" in alert["message"] for alert in receiver.alerts] == [True, True]


def test_errors_that_can_quote_a_lead_or_a_login_are_left_out(town, receiver):
    quote = 'invalid input "owner@kept.example"'
    alert_on_regions(
        town.workspace,
        {"town": {"outcome": "failed", "load": {"completeness_status": "complete"}, "error": quote}},
    )
    alert_on_apply(town.workspace, ApplyResult(stopped=quote, pending=7))
    send_alert(
        town.workspace, "A mirror", ["https://ann:p@ssword@mirror.example/a.pbf?token=secret gave 500"]
    )
    assert [alert["message"] for alert in receiver.alerts] == [
        "town: its plan failed. The log says why.",
        "It was cut off with 7 actions to go. The log says why.",
        "https://mirror.example/a.pbf gave 500",
    ]


def test_a_partial_extract_is_told_as_a_failed_load(story, copies, receiver):
    town = copies(story.town)
    receiver.listen_to(town)
    town.configure(regions={"town": town.settings["regions"]["town"] | {"geofabrik": "europe/town"}})
    run = {"outcome": "failed", "load": {"completeness_status": "partial"}, "error": "It is partial."}
    alert_on_regions(town.workspace, {"town": run})
    assert [alert["message"] for alert in receiver.alerts] == ["town: its load failed. It is partial."]


def test_the_digest_counts_what_waits_and_names_no_lead(story, town, receiver):
    digest = town.must("digest")
    assert (digest["is_sent"], digest["actions"]) == (True, len(story.june.actions))
    sent = json.dumps(receiver.alerts)
    assert f"osmleads review {story.june.id}" in sent
    assert not [
        row
        for row in town.table.rows()
        for field in ("name", "phone", "email")
        if row[field] and row[field] in sent
    ]


def test_the_digest_reports_an_apply_that_was_killed(story, copies, receiver):
    town = copies(story.town)
    receiver.listen_to(town)
    town.sql(
        "insert into ledger.write_journal (action_id, event) values (%s, 'intent')",
        [story.june.actions[0]["id"]],
    )
    town.must("digest")
    assert f"The apply of plan {story.june.id} was cut off" in receiver.alerts[0]["message"]


def test_a_long_alert_is_cut_short(town, receiver):
    send_alert(town.workspace, "Many", ["a line"] * (MAX_LINES + 5))
    assert receiver.alerts[0]["message"].splitlines()[MAX_LINES:] == ["And 5 more; see `osmleads status`."]


def test_a_failed_alert_is_a_warning_that_shows_no_url(town, receiver):
    receiver.listen_to(town, "# the team", f"nonsense://{URL_SECRET}")
    receiver.status = 500
    ran, tested = town.run("digest"), town.run("digest", "--test")
    assert (ran.exit_code, tested.exit_code) == (0, 1)
    assert (
        "receiver 1 " in ran.stderr
        and "receiver 2 " in ran.stderr
        and URL_SECRET not in ran.stderr + ran.stdout
    )
    (town.folder / "alert-urls").unlink()
    with town.workspace.connect() as connection, region_lock(connection, "town"):
        ran = town.run("run", "--all")
    assert (ran.exit_code, "No alert was sent" in ran.stderr) == (3, True)
