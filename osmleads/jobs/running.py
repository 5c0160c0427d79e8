"""One snapshot of the lead table, then each region's load and plan in processes of its own."""

import io
import json
import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, nullcontext, redirect_stderr, suppress
from dataclasses import asdict, dataclass
from typing import Any, TextIO

import psycopg

from osmleads.config.variables import names_of
from osmleads.config.workspace import Workspace
from osmleads.jobs.loading_leads import load_noco
from osmleads.regions.areas import extract_to_read_again
from osmleads.regions.decisions import is_retired
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import Failed, Refused, WrongCall
from osmleads_core.sidecar.locks import region_is_locked

log = logging.getLogger("osmleads")

_LEVELS = {"warning": logging.WARNING, "error": logging.ERROR}


@dataclass
class RegionRun:
    outcome: str = "failed"
    """planned, reported, skipped, refused or failed."""
    exit_code: int = 0
    error: str | None = None
    load: dict[str, Any] | None = None
    plan: dict[str, Any] | None = None
    seconds: float = 0


def run_regions(
    workspace: Workspace, names: Sequence[str] | None, *, report_only: bool, jobs: int, structured: bool
) -> dict[str, Any]:
    """Without names, every region that is not retired."""
    regions = list(dict.fromkeys(workspace.settings.regions if names is None else names))
    if not regions:
        raise WrongCall(f"{workspace.path} has no region; add a [regions.NAME] section.")
    for region in regions:
        workspace.region(region)
    children, leads = _Children(workspace, structured), None
    with workspace.connect() as connection, _interrupted_by_sigterm():
        # This connection only holds the claims, and may rest for hours.
        connection.execute("set idle_session_timeout = 0")
        runs = {region: _claim(connection, region, is_named=names is not None) for region in regions}
        for region, run in runs.items():
            if run:
                children.tell(region, run)
        if claimed := [region for region, run in runs.items() if run is None]:
            with redirect_stderr(_NoTerminal(sys.stderr)) if structured else nullcontext():
                leads = asdict(load_noco(workspace))
            loads = {region: _load_options(workspace, connection, region) for region in claimed}
            with ThreadPoolExecutor(jobs) as pool, children:
                started = {
                    pool.submit(children.work_on, region, loads[region], report_only): region
                    for region in claimed
                }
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


def child_command(workspace: Workspace, *arguments: str) -> list[str]:
    # -P keeps a folder that happens to be called `loader` or `writer` from standing in for ours.
    return [sys.executable, "-P", "-m", "osmleads", "--config", str(workspace.path), *arguments, "--json"]


def describe_run(result: dict[str, Any]) -> str:
    width = max(map(len, result["regions"]))
    return "\n".join(
        f"{region:<{width}}  {_in_a_line(RegionRun(**run))}" for region, run in result["regions"].items()
    )


def _in_a_line(run: RegionRun) -> str:
    if run.plan is None:
        return f"{run.outcome}: {run.error}"
    counts = [f"{count:,} to {kind}" for kind, count in run.plan["actions"].items() if kind != "restore"]
    counts.append(f"{sum(hold['count'] for hold in run.plan['held']):,} held")
    counts.append(f"{sum(run.plan['open_candidates'].values()):,} to resolve")
    title = "report" if run.plan["plan_id"] is None else f"plan {run.plan['plan_id']}"
    files = f"; see {run.plan['out']}" if "out" in run.plan else ""
    return f"{title}, data of {run.plan['data_time'][:10]}: {', '.join(counts)}{files}"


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


def _load_options(workspace: Workspace, connection: Connection, region: str) -> list[str] | None:
    """None if there is nothing to load."""
    if workspace.region(region).geofabrik:
        return []
    file = extract_to_read_again(workspace, connection, region)
    return ["--file", str(file)] if file else None


def _release(connection: Connection, region: str) -> None:
    # A lost connection has released every claim, and must not cost the other regions their results.
    with suppress(psycopg.OperationalError):
        connection.execute("select pg_advisory_unlock(hashtextextended(%s, 0))", [f"osmleads run {region}"])


class _Children:
    """On leaving it, the processes that still run are ended and no more are started."""

    def __init__(self, workspace: Workspace, structured: bool) -> None:
        self._workspace, self._structured = workspace, structured
        self._running: set[subprocess.Popen[str]] = set()
        self._is_closed = False
        self._turn = threading.Lock()
        # Loading and planning never get NocoDB's token.
        token = names_of(workspace.settings.noco.token_env or "")
        self._environment = {name: value for name, value in os.environ.items() if name not in token}

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        with self._turn:
            self._is_closed = True
            for child in self._running:
                child.terminate()

    def work_on(self, region: str, load_options: list[str] | None, report_only: bool) -> RegionRun:
        run, began = RegionRun(), time.monotonic()
        try:
            if load_options is None:
                self._log(region, logging.WARNING, "It names no geofabrik extract; planning what is loaded")
            else:
                run.load = self._step(run, region, "load", "osm", region, *load_options)
            if not run.exit_code:
                run.plan = self._step(
                    run, region, "plan", region, *(["--report-only"] if report_only else [])
                )
        except OSError as error:
            run.exit_code, run.error = (
                Failed.exit_code,
                f"No process could be started ({error}); lower --jobs.",
            )
        done = "reported" if report_only else "planned"
        run.outcome = {0: done, Refused.exit_code: "refused"}.get(run.exit_code, "failed")
        run.seconds = round(time.monotonic() - began, 1)
        if not self._is_closed:
            self.tell(region, run)
        return run

    def tell(self, region: str, run: RegionRun) -> None:
        level = logging.ERROR if run.exit_code else logging.INFO
        plan_id = run.plan and run.plan["plan_id"]
        self._log(region, level, _in_a_line(run), outcome=run.outcome, plan_id=plan_id, seconds=run.seconds)

    def _step(self, run: RegionRun, region: str, *arguments: str) -> dict[str, Any] | None:
        command = child_command(self._workspace, "--log-format", "json", *arguments)
        with tempfile.TemporaryFile() as stdout:
            with self._turn:
                if self._is_closed:
                    run.exit_code = Failed.exit_code
                    return None
                child = subprocess.Popen(
                    command,
                    env=self._environment,
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=subprocess.PIPE,
                    encoding="utf-8",
                    errors="replace",
                )
                self._running.add(child)
            with child:
                for line in child.stderr or []:
                    self._relay(region, line.rstrip())
            with self._turn:
                self._running.remove(child)
            stdout.seek(0)
            answer = _json_object(stdout.read())
        if child.returncode or answer is None:
            known = child.returncode in (WrongCall.exit_code, Refused.exit_code)
            run.exit_code = child.returncode if known else Failed.exit_code
            told = answer and (answer.get("error") or answer.get("message"))
            run.error = told or _sudden_end(arguments, child.returncode)
        return None if answer is None or "error" in answer else answer

    def _relay(self, region: str, line: str) -> None:
        if entry := _json_object(line):
            self._log(region, _LEVELS.get(entry.get("level", ""), logging.INFO), entry.get("message", line))
        # An error also comes with the child's answer, and is told from there.
        elif line and not line.startswith(("Error: ", "Refused: ")):
            self._log(region, logging.WARNING, line)

    def _log(self, region: str, level: int, message: str, **fields: Any) -> None:
        text = message if self._structured else f"{region}: {message}"
        with self._turn:
            log.log(level, "%s", text, extra={"fields": {"region": region, **fields}})


def _sudden_end(arguments: Sequence[str], code: int) -> str:
    step = f"`osmleads {' '.join(arguments)}`"
    if code == -signal.SIGKILL:
        return f"{step} was killed, as happens when memory runs out; run it again, or lower --jobs."
    return f"{step} ended with status {code} and no answer; its last lines are in the log."


def _json_object(text: str | bytes) -> dict[str, Any] | None:
    with suppress(ValueError):
        if isinstance(parsed := json.loads(text), dict):
            return parsed
    return None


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
