"""The shipped units are sound, and their commands carry three regions through three months."""

import configparser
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


def start(name, folder):
    """As systemd does: first the unit that it wants, then its own commands. Returns their exit codes."""
    service, exit_codes = unit(name), []
    if (before := service["Unit"]["Wants"]).endswith(".service"):
        assert service["Unit"]["After"] == before
        exit_codes += start(before, folder)
    for line in filter(None, map(service["Service"].get, ["ExecStart", "ExecStopPost"])):
        exit_codes.append(subprocess.run(shlex.split(line.lstrip("-")), cwd=folder, check=False).returncode)
    return exit_codes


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
        exit_codes = start("osmleads-month.service", town.folder)
        return exit_codes, receiver.take()

    for region in REGIONS:
        land.open(region, 4)
    exit_codes, [digest] = month("2026-01-01")
    assert (exit_codes, digest["message"].count("wrote unattended: 4 created: cafe")) == ([0, 0, 0], 3)
    assert len(town.table.rows()) == 12

    gone = [land.objects[region].pop(0) for region in ("north", "middle")]
    for region in REGIONS:
        land.open(region, 1)
        town.retag(land.objects[region][0], phone=land.phone())
    exit_codes, (alert, digest) = month("2026-02-01", broken=["south"])
    assert exit_codes == [1, 0, 0]
    assert (alert["type"], alert["title"]) == ("failure", "osmleads: 1 region needs a look")
    assert alert["message"].startswith("south: its load failed.")
    assert (digest["type"], len(town.table.rows())) == ("info", 14)

    land.open("middle", CAP + 1)
    exit_codes, [digest] = month("2026-03-05")
    assert (exit_codes, digest["title"]) == (
        [0, 0, 0],
        "osmleads: 8 actions and 0 candidates wait for a person; 18 changes written unattended",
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
