"""`run` works on regions side by side, and overlapping ones end as they would one after the other."""

import json
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import psutil
import pytest

from osmleads.demo.extracts import write_extract
from osmleads_core.sidecar.connection import scalar
from osmleads_core.sidecar.locks import recording_lock, region_lock
from tests.support._serving import serving
from tests.support.geofabrik import Geofabrik
from tests.support.town import BOX, Ran

EXTRACTS = {"west": ["n1", "n2", "n3", "n4"], "east": ["n3", "n4", "n5", "n6"]}
QUEUED = """
    select count(*) from pg_locks join pg_database on pg_database.oid = database
    where datname = current_database() and locktype = 'advisory' and not granted
"""


def start(town, *arguments):
    command = [sys.executable, "-m", "osmleads", "--config", town.config, "--log-format", "json", "run"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*command, *arguments, "--json"], text=True, **pipes)


def finish(process):
    stdout, stderr = process.communicate()
    return Ran(process.returncode, stdout, stderr)


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, finish(process)
        time.sleep(0.05)


@pytest.fixture(scope="module")
def server():
    with serving(Geofabrik()) as server:
        # One test ends a client in the middle of its request.
        server.handle_error = lambda *_: None
        yield server


@pytest.fixture(scope="module")
def border(story_town, server, copies):
    """West and east share two cafés. One has a lead, and so has one on either side."""
    town = story_town
    for number, name in enumerate(["Anchor", "Bellevue", "Crossing", "Douane", "Eden", "Faro"], 1):
        town.add(f"n{number}", name=name)
    leads = {name: town.scraped_lead(name, city="") for name in ("n1", "n3", "n5")}
    town.retag("n3", phone="+377 93 00 00 03")
    town.settings["regions"] = {}
    town.configure(
        geofabrik={"base_url": server.url, "retries": 0},
        regions={
            name: {"geofabrik": f"europe/{name}", "countries": ["MC"], "profiles": ["luxeillum"]}
            for name in ("broken", "west", "east", "retired")
        },
    )
    town.must("region", "retire", "retired", "--by", "tester")
    town.snapshot()
    for region, names in EXTRACTS.items():
        path = town.folder / f"{region}.osm.pbf"
        write_extract(path, [town.objects[name] for name in names], "2026-01-01", BOX)
        server.publish(f"europe/{region}", path)
        town.must("load", "osm", region)
    twin = copies(town)

    # Both plans queue for the lock, so both start their builds from the same ledger.
    with town.workspace.connect() as connection, recording_lock(connection):
        process = start(town, "--all", "--jobs", "3")
        wait_until(lambda: scalar(connection, QUEUED) == 2, process)
    ran = finish(process)
    return SimpleNamespace(town=town, twin=twin, leads=leads, ran=ran, regions=ran.json["regions"])


def test_one_failure_stops_no_other_region(border):
    outcomes = {name: region["outcome"] for name, region in border.regions.items()}

    assert outcomes == {"broken": "failed", "west": "planned", "east": "planned", "retired": "skipped"}
    assert border.ran.exit_code == 1
    assert "europe/broken" in border.regions["broken"]["error"]
    assert border.ran.json["leads"]["rows"] == 3


def test_every_line_of_the_log_is_an_entry_with_its_region(border):
    entries = [json.loads(line) for line in border.ran.stderr.splitlines()]

    assert {(entry.get("region"), entry["message"]) for entry in entries} >= {
        (None, "Reading the lead table"),
        ("west", "Deciding west"),
        ("east", "Deciding east"),
    }
    assert [entry["region"] for entry in entries if entry["level"] == "error"] == ["broken"]


def test_overlapping_regions_at_once_give_the_plans_of_a_serial_order(border):
    def recorded(town):
        return [
            town.sql(query)
            for query in (
                "select id, region_id, report_hash, summary_json from ledger.plan order by id",
                "select id, plan_id, fingerprint from ledger.action order by id",
                "select id, noco_record_id, osm_id, adoption_rule from ledger.noco_lead_mapping order by id",
                "select mapping_id, source_owned_field_values from ledger.noco_source_baseline order by id",
                "select id, fingerprint from ledger.adoption_candidate order by id",
            )
        ]

    order = sorted(EXTRACTS, key=lambda region: border.regions[region]["plan"]["plan_id"])
    first, second = (border.twin.plan(region) for region in order)

    assert border.ran.stderr.count("building again") == 1
    assert recorded(border.town) == recorded(border.twin)
    assert (first.summary["adopted"], second.summary["adopted"]) == ({"rank_1": 2}, {"rank_1": 1})
    assert first.kinds_for(border.leads["n3"]) == ["refresh"]


def test_a_busy_or_retired_region_is_refused_at_once(border, server):
    town, requests = border.town, len(server.requests)

    with town.workspace.connect() as connection, region_lock(connection, "west"):
        ran = town.run("run", "west", "retired", "--json")

    assert (ran.exit_code, ran.json["leads"], len(server.requests)) == (3, None, requests)
    assert "Another osmleads is working on west" in ran.json["regions"]["west"]["error"]


def test_a_run_holds_the_regions_that_wait_and_takes_its_children_with_it(border, server):
    town, is_asked, may_answer = border.town, threading.Event(), threading.Event()
    server.misbehave("/europe/west-latest.osm.pbf.md5", lambda: (is_asked.set(), may_answer.wait()))
    process = start(town, "west", "east", "--jobs", "1")
    try:
        wait_until(is_asked.is_set, process)
        [child] = [child for child in psutil.Process(process.pid).children() if "osmleads" in child.cmdline()]
        assert town.run("run", "east").exit_code == 3
    finally:
        process.terminate()
        ran = finish(process)
        may_answer.set()

    assert (ran.exit_code, child.is_running()) == (1, False)
    assert town.sql("select count(*) from ledger.plan") == [{"count": 2}]


@pytest.mark.parametrize("arguments", [[], ["west", "--all"], ["west", "atlantis"]])
def test_a_wrong_call_starts_nothing(border, server, arguments):
    requests = len(server.requests)

    assert (border.town.run("run", *arguments).exit_code, len(server.requests)) == (2, requests)


def test_a_failed_snapshot_of_the_leads_is_logged_and_stops_the_run(border, copies, server):
    town, requests = copies(border.town), len(server.requests)
    town.configure(noco={"table": "Another table"})

    ran = town.run("--log-format", "json", "run", "west")

    assert ran.exit_code != 0
    assert (json.loads(ran.stderr.splitlines()[-1])["level"], len(server.requests)) == ("error", requests)
