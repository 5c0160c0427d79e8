"""A newcomer's months: a standing approval before any plan, no alerts, and nothing but `month`."""

import os
import signal
from datetime import date, timedelta
from pathlib import Path

from osmleads.jobs import applying, running
from osmleads_writer.batch_sender import BatchSender
from tests.unattended.conftest import Land


def test_a_town_is_filled_and_kept_current(noco_town, geofabrik, receiver, replaying_programs, monkeypatch):
    town, land = noco_town, Land(noco_town, geofabrik)
    land.objects = {"town": []}
    town.configure(
        geofabrik={"base_url": geofabrik.url, "retries": 0},
        regions={"town": {"geofabrik": "europe/town", "countries": ["MC"], "profiles": ["luxeillum"]}},
    )
    everything = ("--region", "town", "--create", "*", "--refresh", "*")
    until = date.today() + timedelta(days=90)
    town.must("standing", "add", "--by", "Ann", "--cap", 9, "--until", until, *everything)

    cafes = land.open("town", 2)
    land.publish("2026-01-01")
    first = town.must("month")
    assert (first["apply"]["applied"], first["digest"]["is_sent"]) == (2, False)
    assert Path(first["backup"]["file"]).parent == town.folder / "backups"

    # Someone edits a lead between the plan and the apply, and others keep their backups in the same folder.
    leads = {row["osm_id"]: row["id"] for row in town.table.rows()}
    apply_plan = applying.apply_plan

    def edit_first(*arguments, **options):
        town.table.person.update(leads["2"], phone="+377 93 00 00 00")
        return apply_plan(*arguments, **options)

    others = [
        town.folder / "backups" / name for name in ("mine.dump", "month-2020-01-01T000000Z-00000000.dump")
    ]
    for path in others:
        path.touch()
    town.retag(cafes[0], phone="+377 93 11 11 11")
    town.retag(cafes[1], phone="+377 93 22 22 22")
    land.publish("2026-02-01")
    with monkeypatch.context() as patch:
        patch.setattr(applying, "apply_plan", edit_first)
        second = town.must("month", "--keep-backups", 1)
    assert (second["apply"]["applied"], second["apply"]["skipped_by_reason"]) == (1, {"lead_changed": 1})
    assert sorted(row["phone"][-2:] for row in town.table.rows()) == ["00", "11"]
    assert set((town.folder / "backups").iterdir()) == {*others, Path(second["backup"]["file"])}

    # Two steps fail, and the others still run.
    receiver.listen_to(town)
    monkeypatch.setattr(running, "run_regions", lambda *_, **__: 1 / 0)
    ran = town.run("month", "--backup-dir", others[0], "--json")
    assert (ran.exit_code, ran.json["failed"]) == (1, ["run", "backup"])
    assert "ZeroDivisionError" in ran.stderr
    assert "mine.dump" in ran.json["backup"]["error"]
    assert ran.json["digest"]["lines"]
    assert "osmleads: the month's backup failed" in [alert["title"] for alert in receiver.take()]

    # A scheduler that ends the apply ends the month.
    monkeypatch.setattr(BatchSender, "prove", lambda *_: os.kill(os.getpid(), signal.SIGTERM))
    land.open("town", 2)
    town.snapshot()
    town.load("2026-03-01")
    town.plan()
    ended = town.run("month", "--json")
    assert (ended.exit_code, ended.json["error"][:11]) == (1, "Interrupted")
    assert len(list((town.folder / "backups").iterdir())) == 3
