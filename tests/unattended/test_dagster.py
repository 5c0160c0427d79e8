"""Dagster's own daemon runs a month with two workers on one external sidecar."""

import itertools
import os
import subprocess
import sys
import time
from pathlib import Path

import dagster as dg

from tests.unattended.conftest import REGIONS

INSTANCE = """
telemetry: {enabled: false}
concurrency: {runs: {max_concurrent_runs: 2}}
"""
DEFINITIONS = """
from osmleads.orchestration import monthly_definitions

defs = monthly_definitions(retries=1, retry_seconds=0, sensor_seconds=1)
"""


def test_two_workers_plan_the_regions_and_a_broken_one_stops_no_other(land, receiver, tmp_path):
    for region in REGIONS:
        land.open(region, 2)
    land.publish("2026-01-01", broken=["south"])
    (tmp_path / "dagster.yaml").write_text(INSTANCE)
    (tmp_path / "month.py").write_text(DEFINITIONS)
    environment = os.environ | {"DAGSTER_HOME": str(tmp_path), "OSMLEADS_CONFIG": str(land.town.config)}
    programs, options = Path(sys.executable).parent, {"env": environment, "cwd": tmp_path}
    subprocess.run(
        [programs / "dagster", "job", "execute", "-f", "month.py", "-j", "snapshot"], check=True, **options
    )

    with (
        dg.DagsterInstance.from_config(str(tmp_path)) as instance,
        subprocess.Popen([programs / "dagster-daemon", "run", "-f", "month.py"], **options) as daemon,
    ):
        try:
            deadline = time.monotonic() + 900
            while len(receiver.alerts) < 2 or not all(run.is_finished for run in instance.get_runs()):
                assert daemon.poll() is None and time.monotonic() < deadline
                time.sleep(1)
        finally:
            daemon.terminate()
        records = instance.get_run_records(dg.RunsFilter(job_name="plan"))
        plans = {record.dagster_run.tags["dagster/partition"]: record.dagster_run for record in records}
        [broken_step] = instance.get_run_step_stats(plans["south"].run_id)
        [apply] = instance.get_runs(dg.RunsFilter(job_name="apply"))

    assert {region: run.is_success for region, run in plans.items()} == {
        "north": True,
        "middle": True,
        "south": False,
    }
    assert (broken_step.attempts, apply.is_success, len(land.town.table.rows())) == (2, True, 4)
    assert any(
        one.start_time < other.end_time and other.start_time < one.end_time
        for one, other in itertools.combinations(records, 2)
    )
    assert [alert["title"] for alert in receiver.alerts if alert["type"] == "failure"] == [
        "osmleads: the plan of south failed"
    ]
