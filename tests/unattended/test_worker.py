"""The worker's rounds, on a clock of the test's own. `make check-containers` runs it with a real month."""

import fcntl
import json
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import psutil
import pytest

from osmleads.alerts.failures import gist, troubles_of_apply
from osmleads.cli import main
from osmleads.upkeep import rotation, status
from osmleads.worker import rounds
from osmleads.worker.rounds import Orders, Worker
from osmleads_core.sidecar.locks import region_lock
from osmleads_writer.result import ApplyResult, Note

DONE = {"failed": [], "exit_code": 0}
SECOND_CREATE = "select id from ledger.action where osm_id = 2"
KILLED = "os.kill(os.getpid(), signal.SIGKILL)"


def at(day, hour=12, minute=0):
    return datetime.fromisoformat(f"2027-{day}").replace(hour=hour, minute=minute, tzinfo=UTC)


def worker_of(town, schedule="0 2 3 * *", grace=0):
    return Worker(Orders(town.config, schedule, timedelta(minutes=grace), heartbeat=town.folder / "beat"))


def prints(result):
    return f"print({json.dumps(result)!r})"


@pytest.fixture
def months(monkeypatch):
    """Each month that the worker starts takes the next program from this list."""
    programs = []

    def command(workspace, *arguments):
        assert "month" in arguments
        return [sys.executable, "-S", "-c", f"import os, signal, subprocess, time\n{programs.pop(0)}"]

    monkeypatch.setattr(rounds, "child_command", command)
    return programs


def test_a_month_runs_when_it_is_due_and_missed_ones_are_caught_up_once(town, months):
    worker = worker_of(town)
    worker.round(at("01-05"))
    worker.round(at("02-03", 1, 59))
    months += [prints(DONE)] * 3
    worker.round(at("02-03", 2))
    worker.round(at("02-03", 2, 1))
    assert len(months) == 2

    worker_of(town, "off").round(at("05-10"))
    assert len(months) == 2
    for minute in range(3):
        worker_of(town).round(at("05-10", 12, minute))
    assert len(months) == 1


def test_a_failed_month_is_told_and_not_repeated(town, months, receiver):
    receiver.listen_to(town)
    worker_of(town).round(at("01-05"))
    months += [prints({"failed": ["run", "backup", "digest"], "exit_code": 1}), prints(DONE)]

    for day in ("02-03", "02-04"):
        worker_of(town).round(at(day))

    assert len(months) == 1
    assert [alert["message"] for alert in receiver.take()] == ["Failed: digest. The log says why."]


def test_a_month_that_is_killed_leaves_no_process_and_gets_three_starts(town, months, receiver):
    receiver.listen_to(town)
    worker_of(town).round(at("01-05"))
    file = town.folder / "orphan"
    with_a_child = f"open({str(file)!r}, 'w').write(str(subprocess.Popen(['sleep', '600']).pid))\n{KILLED}"
    months += [with_a_child, KILLED, KILLED, prints(DONE)]

    for minute in range(6):
        worker_of(town).round(at("02-03", 3, minute))

    assert (len(months), [alert["title"] for alert in receiver.take()]) == (
        1,
        ["osmleads: `month` was given up"],
    )
    orphans = [each for each in psutil.process_iter(["status"]) if each.pid == int(file.read_text())]
    assert [each for each in orphans if each.info["status"] != psutil.STATUS_ZOMBIE] == []
    worker_of(town).round(at("03-03"))
    assert months == []


def test_a_month_is_taken_up_however_often_a_redeploy_cuts_it_off(town, months):
    worker_of(town).round(at("01-05"))
    months += ["os.kill(os.getppid(), signal.SIGTERM); time.sleep(600)"] * 3 + [prints(DONE)] * 2

    for minute in range(5):
        worker = worker_of(town)
        with worker.stop.on_signals():
            worker.round(at("02-03", 3, minute))

    assert len(months) == 1


def test_a_month_that_lost_its_sidecar_is_taken_up(town, months):
    worker, file = worker_of(town), town.folder / "sidecar-dsn"
    worker.round(at("01-05"))
    loss = f"open({str(file)!r}, 'w').write('host={town.folder}')"
    months += [f"{loss}\n{prints({'failed': ['run'], 'exit_code': 1})}", prints(DONE)]
    worker.round(at("02-03"))

    file.write_text(town.sidecar_dsn)
    worker.round(at("02-03"))

    assert months == []


def test_it_starts_nothing_while_another_scheduler_or_a_person_is_at_work(town, months):
    worker = worker_of(town)
    worker.round(at("01-05"))
    months.append(prints(DONE))
    with (town.folder / ".osmleads" / "worker.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        worker.round(at("02-03"))
    with town.workspace.connect() as connection, region_lock(connection, "town"):
        worker.round(at("02-03"))
    assert len(months) == 1
    worker.round(at("02-03"))
    assert months == []


def test_its_heartbeat_stops_while_it_cannot_work_and_the_month_waits(town, months):
    worker, beat = worker_of(town), town.folder / "beat"
    worker.round(at("01-05"))
    months.append(prints(DONE))
    for file, damage in (
        (town.config, "[noco"),
        (town.folder / "sidecar-dsn", f"host={town.folder}"),
        (town.folder / ".osmleads" / "worker.json", "{}"),
    ):
        sound = file.read_text()
        beat.touch()
        file.write_text(damage)
        worker.round(at("02-03"))
        assert (beat.exists(), len(months)) == (False, 1)
        file.write_text(sound)

    worker.round(at("02-03"))
    assert (beat.exists(), months) == (True, [])


def test_an_outage_is_told_once_even_if_one_receiver_is_broken(town, receiver, monkeypatch):
    monkeypatch.setenv("OSMLEADS_ALERT_URLS", f"nonsense://\n{receiver.url}")
    worker = worker_of(town)
    (town.folder / "sidecar-dsn").write_text(f"host={town.folder}")

    told = []
    for moment in (at("01-05"), at("01-05", 12, 29), at("01-05", 12, 30), at("03-05")):
        worker.round(moment)
        told.append(len(receiver.take()))

    assert told == [0, 0, 1, 0]


def test_unread_evidence_and_work_during_a_write_are_troubles_and_a_changed_lead_is_none():
    result = ApplyResult(skips={1: Note(1, "refresh", 7, "lead_changed", "")})
    assert troubles_of_apply(result.as_json()) == []

    result.skips[2] = Note(2, "delete", 8, "comments_unreadable", "")
    result.warnings += [Note(lead, "delete", lead, "used_meanwhile", "Blue Door") for lead in (9, 10)]
    troubles = troubles_of_apply(result.as_json())

    assert len(set(map(gist, troubles))) == 3 and "Blue Door" not in str(troubles)


def test_it_waits_for_settings_and_ends_on_sigterm(tmp_path):
    command = [sys.executable, "-m", "osmleads", "--config", "osmleads.toml", "worker", "--heartbeat", "beat"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as worker:
        assert "run `osmleads init`" in worker.stderr.readline()
        worker.send_signal(signal.SIGTERM)
        assert "has stopped" in worker.stderr.read()
    assert (worker.returncode, [path.name for path in tmp_path.iterdir()]) == (0, ["beat"])


@pytest.mark.parametrize(
    ("option", "value", "told"),
    [
        ("--schedule", "monthly", "names no time"),
        ("--schedule", "0 2 30 2 *", "names no time"),
        ("--month-options", "--allow-deletes 9", "No such option"),
        ("--month-options", "--backup-dir 'a", "No closing quotation"),
    ],
)
def test_a_slip_in_its_options_shows_at_once(option, value, told, capsys):
    assert main(["worker", f"{option}={value}"]) == 2
    assert told in capsys.readouterr().err


def test_it_writes_what_is_approved_and_tells_each_trouble_once(noco_town, receiver, monkeypatch):
    town, started = noco_town, []

    def in_this_process(command, *_):
        started.append(command)
        return town.run(*command[command.index("apply") :]).json

    def applies_in(worker, *minutes):
        started.clear()
        for minute in minutes:
            worker.round(at("01-05") + timedelta(minutes=minute))
        return len(started)

    monkeypatch.setattr(rounds, "run_child", in_this_process)
    receiver.listen_to(town)
    town.add("n1", name="Blue Door")
    plan = town.month("2026-01-01")
    assert applies_in(worker_of(town), 0) == 0
    town.approve(plan.id)
    assert applies_in(worker_of(town, grace=10), 0) == 0

    # The token is missing. It tries after 15 minutes, then after 30, and again when it is restarted.
    token_file, worker = town.settings["noco"]["token_file"], worker_of(town)
    town.configure(noco={"token_file": "no-token"})
    assert [applies_in(worker, *minutes) for minutes in ((0, 1, 14), (15, 16, 44), (45,))] == [1, 1, 1]
    assert applies_in(worker_of(town), 46) == 1
    assert [alert["message"] for alert in receiver.take()] == ["It ended early. The log says why."]

    # Mended settings count at once. Now a guard refuses the plan.
    town.must("region", "retire", "town", "--by", "Ann")
    town.configure(noco={"token_file": token_file})
    assert applies_in(worker, 47, 48, 200) == 2
    assert ["which is retired" in alert["message"] for alert in receiver.take()] == [True]
    assert (town.table.rows(), town.sql("select from ledger.write_journal")) == ([], [])

    town.must("region", "reinstate", "town", "--by", "Ann")
    assert applies_in(worker, 600, 601, 6000) == 1
    assert ([row["name"] for row in town.table.rows()], receiver.take()) == (["Blue Door"], [])


def test_an_old_plan_is_made_anew_and_a_restore_stops_it(noco_town, receiver, postgres, monkeypatch):
    town, started = noco_town, []

    def in_this_process(command, *_):
        started.append(command[command.index("--log-format") + 2])
        return town.run(*command[command.index("--log-format") + 2 :]).json

    monkeypatch.setattr(rounds, "run_child", in_this_process)
    receiver.listen_to(town)
    town.add("n1", name="Blue Door")
    town.add("n2", name="Taken Back")
    town.approve(town.month("2026-01-01").id)
    town.must("sidecar", "backup", town.folder / "both-approved.dump")
    town.must("approve", "--all", "--by", "Ann", "--reject", "--id", town.sql(SECOND_CREATE)[0]["id"])
    good_backup = rotation.next_backup(town.workspace, town.folder)
    good_backup.touch()

    worker = worker_of(town)
    with monkeypatch.context() as patch:
        patch.setattr(status, "MAX_PLAN_AGE", timedelta())
        worker.round(at("01-05"))
    # The approval that was carried over is the newest row, and the rejection is still the newest decision.
    town.sql("alter table ledger.action_decision disable trigger user")
    town.sql(
        "update ledger.action_decision set decided_at = now() - interval '1 hour' where decision = 'approved'"
    )
    worker_of(town, grace=10).round(at("01-05"))
    assert started == ["plan"]
    worker.round(at("01-05"))
    assert started == ["plan", "apply"]

    emptied, restored = postgres.create_database(), postgres.create_database()
    (town.folder / "sidecar-dsn").write_text(emptied)
    assert rotation.remove_old_backups(rotation.next_backup(town.workspace, town.folder), keep=1) == []
    (town.folder / "sidecar-dsn").write_text(restored)
    town.must("sidecar", "restore", town.folder / "both-approved.dump")
    worker.round(at("01-06"))
    worker.round(at("03-06"))
    for dsn in (emptied, restored):
        postgres.drop_database(dsn)

    assert (started, [row["name"] for row in town.table.rows()]) == (["plan", "apply"], ["Blue Door"])
    assert ["has lost plans or decisions" in alert["message"] for alert in receiver.take()] == [True]
