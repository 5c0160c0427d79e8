"""Plans regions for the page, one at a time, each in a process of its own that has no API token."""

import threading
from collections import deque
from pathlib import Path
from typing import NamedTuple

from osmleads.config.workspace import Workspace
from osmleads.jobs.children import Children
from osmleads.jobs.region_run import RegionRun
from osmleads.planning.summary_text import command_for_again
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import WrongCall


class Job(NamedTuple):
    region: str
    command: str


def job_for(connection: Connection, workspace: Workspace, region: str, plan_id: int | None) -> Job:
    """The command comes from the settings or the ledger, and never from the page."""
    workspace.region(region)
    if plan_id is None:
        return Job(region, f"plan {region}")
    query = "select (select summary_json from ledger.plan where id = %s and region_id = %s)"
    if (summary := scalar(connection, query, [plan_id, region])) is None:
        raise WrongCall(f"{region} has no plan {plan_id}; reload the page.")
    return Job(region, command_for_again(summary))


class Planner:
    def __init__(self, config: Path) -> None:
        self._config = config
        self._turn = threading.Lock()
        # The first is the one that runs.
        self._jobs: deque[Job] = deque()
        self._progress: Row = {}
        self._failures: dict[str, str] = {}
        self._children: Children | None = None
        self._is_stopped = False

    def add(self, jobs: list[Job]) -> None:
        with self._turn:
            is_idle = not self._jobs
            if is_idle:
                self._failures.clear()
            self._jobs.extend([job for job in dict.fromkeys(jobs) if job not in self._jobs])
        if is_idle:
            threading.Thread(target=self._work, daemon=True).start()

    def state(self) -> Row:
        with self._turn:
            return {
                "running": {"region": self._jobs[0].region, **self._progress} if self._jobs else None,
                "queued": max(0, len(self._jobs) - 1),
                "failures": [{"region": region, "error": error} for region, error in self._failures.items()],
            }

    def stop(self) -> None:
        """A plan that is ended has recorded nothing."""
        with self._turn:
            self._is_stopped = True
            if self._children:
                self._children.close()

    def _work(self) -> None:
        while True:
            job = self._jobs[0]
            error = self._plan(job)
            with self._turn:
                self._jobs.popleft()
                self._progress = {}
                if error:
                    self._failures[job.region] = error
                if self._is_stopped or not self._jobs:
                    return

    def _plan(self, job: Job) -> str | None:
        run = RegionRun()
        try:
            with self._turn:
                self._children = children = Children(Workspace(self._config), False, self._note_progress)
                if self._is_stopped:
                    return None
            children.step(run, job.region, *job.command.split())
        except Exception as error:  # The thread must live on, or the page would say "Planning" for ever.
            return str(error)
        return run.error

    def _note_progress(self, entry: Row) -> None:
        if "steps" in entry:
            self._progress = {"step": entry["step"], "steps": entry["steps"]}
