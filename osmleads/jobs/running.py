"""One snapshot of the lead table, then each region's load and plan in processes of its own."""

import io
import logging
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager, nullcontext, redirect_stderr, suppress
from dataclasses import asdict, dataclass
from typing import Any, TextIO

import psycopg

from osmleads.config.workspace import Workspace
from osmleads.jobs.children import Children
from osmleads.jobs.loading_leads import load_noco
from osmleads.jobs.loading_osm import download_server
from osmleads.jobs.region_run import RegionRun
from osmleads.regions.areas import extract_to_read_again
from osmleads.regions.decisions import is_retired
from osmleads.regions.disks import Disks
from osmleads.regions.forecast import Forecast, Forecaster
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import Failed, OsmleadsError, Refused, WrongCall
from osmleads_core.sidecar.locks import region_is_locked
from osmleads_loader.osm.index import Index
from osmleads_loader.osm.snapshots import record_untried


@dataclass(frozen=True)
class _Work:
    region: str
    forecast: Forecast
    load_options: list[str] | None
    """None if there is nothing to load."""
    report_only: bool


def run_regions(
    workspace: Workspace, names: Sequence[str] | None, *, report_only: bool, jobs: int, structured: bool
) -> dict[str, Any]:
    """Without names, every region that is not retired."""
    regions = list(dict.fromkeys(workspace.settings.regions if names is None else names))
    if not regions:
        raise WrongCall(f"{workspace.path} has no region; `osmleads region add` proposes some.")
    for region in regions:
        workspace.region(region)
    children, leads = Children(workspace, structured), None
    with workspace.connect() as connection, _interrupted_by_sigterm():
        # This connection only holds the claims, and may rest for hours.
        connection.execute("set idle_session_timeout = 0")
        runs = {region: _claim(connection, region, is_named=names is not None) for region in regions}
        work: list[_Work] = []
        if claimed := [region for region, run in runs.items() if run is None]:
            with redirect_stderr(_NoTerminal(sys.stderr)) if structured else nullcontext():
                leads = asdict(load_noco(workspace))
            work, unready = _prepare(workspace, connection, claimed, report_only)
            runs |= unready
        for region, run in runs.items():
            if run:
                children.tell(region, run)
        disks = Disks(workspace)
        with ThreadPoolExecutor(jobs) as pool, children:
            started = {pool.submit(_work_on, workspace, each, children, disks): each.region for each in work}
            for future in as_completed(started):
                runs[started[future]] = future.result()
                _release(connection, started[future])
    ended = {region: run for region, run in runs.items() if run}
    codes = {run.exit_code for run in ended.values() if run.outcome != "skipped"} or {0}
    return {
        "leads": leads,
        "regions": {region: asdict(run) for region, run in ended.items()},
        "exit_code": codes.pop() if len(codes) == 1 else Failed.exit_code,
    }


def _claim(connection: Connection, region: str, *, is_named: bool) -> RegionRun | None:
    """None if the region is now this run's. Its children take the region's own lock, step by step."""
    if is_retired(connection, region):
        retired = f"It is retired; `osmleads region reinstate {region} --by NAME` takes it back into use."
        return (
            RegionRun("refused", Refused.exit_code, retired) if is_named else RegionRun("skipped", 0, retired)
        )
    if not region_is_locked(connection, region) and scalar(
        connection, "select pg_try_advisory_lock(hashtextextended(%s, 0))", [f"osmleads run {region}"]
    ):
        return None
    busy = f"Another osmleads is working on {region}. Nothing was changed; try again when it has ended."
    return RegionRun("refused", Refused.exit_code, busy)


def _prepare(
    workspace: Workspace, connection: Connection, regions: list[str], report_only: bool
) -> tuple[list[_Work], dict[str, RegionRun]]:
    """A new region fails here if its old extracts cannot be listed: after today's, they would prove less."""
    work, unready = [], {}
    with closing(download_server(workspace)) as server:
        forecaster = Forecaster(workspace, connection, Index(server))
        for region in regions:
            try:
                forecast = forecaster.of(region, workspace.region(region))
                work.append(
                    _Work(region, forecast, _load_options(workspace, connection, region), report_only)
                )
            except OsmleadsError as error:
                unready[region] = RegionRun("failed", error.exit_code, str(error))
                _record_untried(workspace, region, error)
    return work, unready


def _record_untried(workspace: Workspace, region: str, error: OsmleadsError) -> None:
    """So that `status` and the digest tell of it, until the region's next load."""
    if extract := workspace.region(region).geofabrik:
        with suppress(OsmleadsError, psycopg.OperationalError), workspace.connect() as connection:
            record_untried(connection, region, extract, str(error))


def _load_options(workspace: Workspace, connection: Connection, region: str) -> list[str] | None:
    """None if there is nothing to load."""
    if workspace.region(region).geofabrik:
        return []
    file = extract_to_read_again(workspace, connection, region)
    return ["--file", str(file)] if file else None


def _work_on(workspace: Workspace, work: _Work, children: Children, disks: Disks) -> RegionRun:
    run, began = RegionRun(), time.monotonic()
    try:
        with disks.room_for(work.region, work.forecast):
            _load(work, children, run)
            if not run.exit_code:
                run.plan = children.step(
                    run, work.region, "plan", work.region, *["--report-only"] * work.report_only
                )
    except Refused as refusal:
        run.exit_code, run.error = refusal.exit_code, str(refusal)
        _record_untried(workspace, work.region, refusal)
    except OSError as error:
        run.exit_code, run.error = Failed.exit_code, f"No process could be started ({error}); lower --jobs."
    done = "reported" if work.report_only else "planned"
    run.outcome = {0: done, Refused.exit_code: "refused"}.get(run.exit_code, "failed")
    run.seconds = round(time.monotonic() - began, 1)
    children.tell(work.region, run)
    return run


def _load(work: _Work, children: Children, run: RegionRun) -> None:
    region = work.region
    for day in work.forecast.yearly_extracts:
        yearly = RegionRun()
        if (loaded := children.step(yearly, region, "load", "osm", region, "--date", str(day))) is None:
            run.exit_code = yearly.exit_code
            run.error = (
                f"{yearly.error} That was the extract of {day}; to do without it and the later old ones, "
                f"run `osmleads load osm {region}` first."
            )
            return
        # A partial one counts for nothing, and today's extract is judged by the same measure.
        if yearly.exit_code:
            children.log(region, logging.WARNING, f"The extract of {day} is partial, and is passed over")
        run.yearly_loads.append(loaded)
    if work.load_options is None:
        children.log(region, logging.WARNING, "It names no geofabrik extract; planning what is loaded")
    else:
        run.load = children.step(run, region, "load", "osm", region, *work.load_options)


def _release(connection: Connection, region: str) -> None:
    # A lost connection has released every claim, and must not cost the other regions their results.
    with suppress(psycopg.OperationalError):
        connection.execute("select pg_advisory_unlock(hashtextextended(%s, 0))", [f"osmleads run {region}"])


class _NoTerminal(io.StringIO):
    """Progress bars show only on a terminal."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._stream = stream

    def write(self, text: str) -> int:
        return self._stream.write(text)

    def flush(self) -> None:
        self._stream.flush()


@contextmanager
def _interrupted_by_sigterm() -> Iterator[None]:
    """A scheduler that ends the run must not leave its children behind."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
