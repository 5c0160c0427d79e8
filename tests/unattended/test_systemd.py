"""The shipped units are sound, and their commands carry three regions through three months."""

import configparser
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tests.unattended.conftest import CAP, REGIONS

UNITS = Path(__file__).parents[2] / "deploy" / "systemd"
PROGRAM = "/srv/osmleads/.venv/bin/osmleads"
OUR_PROGRAM = str(Path(sys.executable).with_name("osmleads"))


def unit(name):
    parser = configparser.ConfigParser(strict=False, interpolation=None)
    parser.read_string((UNITS / name).read_text().replace(PROGRAM, OUR_PROGRAM))
    return parser


def execute(setting, folder, **variables):
    """One of the service's commands, as systemd runs it. Returns its exit code."""
    line = unit("osmleads-month.service")["Service"][setting].lstrip("-").replace("$$", "$")
    return subprocess.run(shlex.split(line), cwd=folder, env=os.environ | variables, check=False).returncode


def test_systemd_finds_no_fault_in_the_units(tmp_path):
    for path in UNITS.iterdir():
        (tmp_path / path.name).write_text(path.read_text().replace(PROGRAM, OUR_PROGRAM))
    command = [shutil.which("systemd-analyze"), "verify", "--man=no", *sorted(tmp_path.iterdir())]
    verified = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (verified.returncode, [line for line in verified.stderr.splitlines() if "osmleads" in line]) == (
        0,
        [],
    )


def test_three_months_run_by_themselves(land, receiver):
    town = land.town

    def month(day, **options):
        land.publish(day, **options)
        exit_code = execute("ExecStart", town.folder)
        execute("ExecStopPost", town.folder, EXIT_CODE="exited")
        return exit_code, receiver.take()

    for region in REGIONS:
        land.open(region, 4)
    exit_code, [digest] = month("2026-01-01")
    assert (exit_code, digest["message"].count("wrote unattended: 4 created: cafe")) == (0, 3)
    assert len(town.table.rows()) == 12

    gone = [land.objects[region].pop(0) for region in ("north", "middle")]
    for region in REGIONS:
        land.open(region, 1)
        town.retag(land.objects[region][0], phone=land.phone())
    exit_code, (alert, digest) = month("2026-02-01", broken=["south"])
    assert exit_code == 1
    assert (alert["type"], alert["title"]) == ("failure", "osmleads: 1 region needs a look")
    assert alert["message"].startswith("south: its load failed.")
    assert (digest["type"], len(town.table.rows())) == ("info", 14)

    land.open("middle", CAP + 1)
    exit_code, [digest] = month("2026-03-05")
    assert (exit_code, digest["title"]) == (
        0,
        "osmleads: 8 actions and 0 questions wait for a person; 18 changes written unattended",
    )
    waiting = town.sql("select region_id, kind, count(*) from ledger.open_row group by 1, 2 order by 1, 2")
    assert [tuple(row.values()) for row in waiting] == [
        ("middle", "create", 6),
        ("middle", "delete", 1),
        ("north", "delete", 1),
    ]
    rows = {row["name"]: row["phone"].replace(" ", "") for row in town.table.rows()}
    written = [*gone, *land.objects["north"], *land.objects["middle"][:4], *land.objects["south"]]
    assert rows == {
        town.objects[name].tags["name"]: town.objects[name].tags["phone"].replace(" ", "") for name in written
    }

    months = town.sql("select * from reports.region_months order by region, data_month")
    assert [(row["region"], row["data_month"].month, row["new_leads"], row["changed_leads"]) for row in months] == [
        ("middle", 1, 4, 0), ("middle", 2, 1, 1), ("middle", 3, 0, 0),
        ("north", 1, 4, 0), ("north", 2, 1, 1), ("north", 3, 0, 0),
        ("south", 1, 4, 0), ("south", 3, 1, 1),
    ]  # fmt: skip
    status = town.sql(
        "select region, count(*) from reports.lead_status where is_kept_current and country = 'MC' group by 1"
    )
    assert {row["region"]: row["count"] for row in status} == dict.fromkeys(REGIONS, 5)

    execute("ExecStopPost", town.folder, EXIT_CODE="killed")
    assert receiver.take() == [digest]
