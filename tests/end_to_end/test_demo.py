"""The demo as a new user meets it: from the built wheel, in an empty folder, and interrupted once."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from osmleads.sandbox import Sandbox, down
from tests.support.sandbox import Noco

CHECKOUT = Path(__file__).resolve().parents[2]


class Installed:
    """The wheel, ahead of the checkout on the path."""

    def __init__(self, target, folder):
        self.target, self.folder = target, folder
        firsts = {"PYTHONPATH": target, "PATH": target / "bin"}
        paths = {name: f"{first}{os.pathsep}{os.environ[name]}" for name, first in firsts.items()}
        self.options = {"cwd": folder, "env": os.environ | paths, "text": True}

    def start(self, *arguments):
        command = [sys.executable, self.target / "bin" / "osmleads", *arguments]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **self.options)

    def run(self, *arguments):
        process = self.start(*arguments)
        stdout, stderr = process.communicate()
        assert process.returncode == 0, stderr
        return stdout


def running_servers(folder):
    sandbox = Sandbox.open(folder)
    return sum(part.is_running() for part in (sandbox.sidecar, sandbox.noco_database, sandbox.noco_process))


@pytest.fixture(scope="module")
def installed(tmp_path_factory, replaying_programs):
    """Builds are replayed only if the wheel's rules equal the checkout's, byte for byte."""
    dist, target, empty = (tmp_path_factory.mktemp(name) for name in ("dist", "target", "empty folder"))
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", dist, CHECKOUT]
    subprocess.run(build, check=True)
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*pip, "--target", target, *dist.glob("*.whl")], check=True)
    yield Installed(target, empty)
    if (empty / "osmleads-demo" / "sandbox.json").exists():
        down(empty / "osmleads-demo")


@pytest.fixture(scope="module")
def interrupted(installed):
    process = installed.start("demo")
    assert any(line.startswith("Extract 1 of 4") for line in process.stderr)
    folder = installed.folder / "osmleads-demo"
    before = running_servers(folder)
    process.send_signal(signal.SIGTERM)
    _, stderr = process.communicate()
    (folder / "notes.txt").write_text("mine")
    return SimpleNamespace(
        exit_code=process.returncode, stderr=stderr, before=before, after=running_servers(folder)
    )


@pytest.fixture(scope="module")
def demo(installed, interrupted):
    screen = installed.run("demo")
    folder = installed.folder / "osmleads-demo"
    sandbox = Sandbox.open(folder)
    rows = sandbox.client(sandbox.person_token).rows()
    return SimpleNamespace(
        screen=screen, folder=folder, sandbox=sandbox, rows=rows, leads={row["name"]: row for row in rows}
    )


def lines_on(demo, name):
    return " ".join(line for line in demo.screen.splitlines() if f" {name} (lead " in line)


def test_the_rules_come_from_the_wheel(installed):
    code = "from osmleads.dbt.rules import shipped_project; print(shipped_project())"
    project = subprocess.check_output([sys.executable, "-c", code], **installed.options).strip()

    assert Path(project).parent == installed.target.resolve()


def test_an_interrupted_demo_leaves_nothing_running(interrupted):
    assert (interrupted.before, interrupted.after, interrupted.exit_code) == (3, 0, 1)
    assert "Interrupted" in interrupted.stderr
    assert "Traceback" not in interrupted.stderr


def test_the_next_demo_deletes_nothing_that_it_finds(demo):
    assert (demo.folder / "notes.txt").read_text() == "mine"
    assert (demo.folder / "unfinished-1" / "osmleads.toml").exists()


def test_the_summary_fits_a_screen_and_holds_no_secret(demo):
    lines = demo.screen.splitlines()

    assert len(lines) <= 38
    assert max(map(len, lines)) <= 120
    assert demo.sandbox.login_password not in demo.screen
    assert "A new plan (5) is empty." in demo.screen


def test_another_scrapers_row_is_adopted_and_not_created_again(demo):
    assert [row["source"] for row in demo.rows if "Tidewater" in row["name"]] == ["gmaps"]
    assert "rank 3: same website" in lines_on(demo, "Tidewater Restaurant")


def test_businesses_without_a_lead_get_one(demo):
    created = {row["name"] for row in demo.rows if row["source"] == "OSM" and row["job_id"] != "old-scraper"}

    assert created == {"Samphire", "Kelp and Salt", "Puffin Coffee", "Saffron House"}


def test_osm_refreshes_its_own_fields_and_no_persons(demo):
    assert demo.leads["Blue Door"]["website"] == "https://bluedoor.example"
    assert demo.leads["The Anchor"]["phone"] == "+44 7700 900123"
    assert "phone is not written, as a person changed it" in lines_on(demo, "The Anchor")


def test_only_the_untouched_and_long_gone_lead_is_deleted(demo):
    assert "Driftwood" not in demo.leads
    assert {"Gull's Nest", "Night Ferry", "Mermaid Tavern"} <= set(demo.leads)
    assert "untouched" in lines_on(demo, "Driftwood")
    assert "Email_Found" in lines_on(demo, "Gull's Nest")
    assert "comment" in lines_on(demo, "Night Ferry")


def test_one_shared_user_wrote_the_old_table(demo):
    settings = tomllib.loads(demo.sandbox.config.read_text())
    authors = {row["created_by"] for row in Noco(demo.sandbox).rows() if row["job_id"] == "old-scraper"}

    assert settings["users"] == {"shared": [demo.sandbox.person_email]}
    assert authors == {demo.sandbox.person_id}
    assert demo.leads["Copper Kettle"]["foursquare_id"]
    assert demo.leads["Beach Hut"]["job_id"] == "old-scraper"


def test_an_ended_business_that_cannot_be_deleted_is_marked_closed(demo):
    closed = {name for name, row in demo.leads.items() if row["business_status"] == "CLOSED"}

    assert closed == {"Gull's Nest", "Night Ferry", "Salt Cellar", "Old Smokehouse", "Harbour Grill"}
    assert "marked CLOSED" in lines_on(demo, "Gull's Nest")


def test_a_new_tenant_gets_a_lead_of_its_own(demo):
    assert demo.leads["Harbour Grill"]["website"] == "https://harbourgrill.example"
    assert demo.leads["Saffron House"]["website"] == ""
    assert "--replaced` closed it; Saffron House is lead" in lines_on(demo, "Harbour Grill")


def test_coverage_is_shown(demo):
    assert re.search(r"^Coverage: [1-9]\d* of \d+ OSM leads are kept current", demo.screen, re.MULTILINE)


def test_a_remapped_lead_follows_its_new_object(demo):
    (hotel,) = [row for row in demo.rows if row["name"] == "Pilot House Hotel"]

    assert (hotel["osm_type"], hotel["email"]) == ("way", "stay@pilothouse.example")
    assert "way/10 became node/10" in lines_on(demo, "Pilot House Hotel")


def test_a_closed_business_is_marked_and_a_reused_id_waits(demo):
    assert demo.leads["Old Smokehouse"]["business_status"] == "CLOSED"
    assert "Bombay Spice" not in demo.leads
    assert "Bombay Spice" in lines_on(demo, "Lantern Room")


def test_a_second_demo_shows_the_first_and_the_suggested_commands_work(demo, installed):
    again = json.loads(installed.run("demo", "--json"))

    assert again["is_earlier_run"]
    assert [lead["name"] for lead in again["deleted"]] == ["Driftwood"]
    assert demo.sandbox.client(demo.sandbox.person_token).rows() == demo.rows

    suggested = [line.partition("osmleads ")[2] for line in demo.screen.splitlines() if " osmleads " in line]
    assert shlex.split(suggested.pop())[:4] == ["--config", "osmleads-demo/osmleads.toml", "serve", "--by"]
    for command in suggested:
        installed.run(*shlex.split(command))
    assert len(suggested) == 3
    assert running_servers(demo.folder) == 0
