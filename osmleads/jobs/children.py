"""Runs osmleads' own commands as processes, and passes their logs on."""

import json
import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from osmleads.config.variables import names_of
from osmleads.config.workspace import Workspace
from osmleads.jobs.region_run import RegionRun
from osmleads_core.sidecar.errors import Failed, Refused, WrongCall

log = logging.getLogger("osmleads")

_LEVELS = {"debug": logging.DEBUG, "warning": logging.WARNING, "error": logging.ERROR}


def child_command(workspace: Workspace, *arguments: str) -> list[str]:
    # -P keeps a folder that happens to be called `loader` or `writer` from standing in for ours.
    return [sys.executable, "-P", "-m", "osmleads", "--config", str(workspace.path), *arguments, "--json"]


class Children:
    """On leaving it, the processes that still run are ended and no more are started."""

    def __init__(
        self, workspace: Workspace, structured: bool, watch: Callable[[dict[str, Any]], None] | None = None
    ) -> None:
        """`watch` gets each entry of a child's log, down to its smallest steps."""
        self._workspace, self._structured, self._watch = workspace, structured, watch
        self._running: set[subprocess.Popen[str]] = set()
        self._is_closed = False
        self._turn = threading.Lock()
        # Loading and planning never get NocoDB's token.
        token = names_of(workspace.settings.noco.token_env or "")
        self._environment = {name: value for name, value in os.environ.items() if name not in token}

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._turn:
            self._is_closed = True
            for child in self._running:
                child.terminate()

    def tell(self, region: str, run: RegionRun) -> None:
        if self._is_closed:
            return
        level = logging.ERROR if run.exit_code else logging.INFO
        plan_id = run.plan and run.plan["plan_id"]
        self.log(region, level, run.in_a_line(), outcome=run.outcome, plan_id=plan_id, seconds=run.seconds)

    def step(self, run: RegionRun, region: str, *arguments: str) -> dict[str, Any] | None:
        """The command's answer. If it fails, the run says why."""
        command = child_command(
            self._workspace, "--log-format", "json", *["--verbose"] * bool(self._watch), *arguments
        )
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
            answer = json_object(stdout.read())
        if child.returncode or answer is None:
            known = child.returncode in (WrongCall.exit_code, Refused.exit_code)
            run.exit_code = child.returncode if known else Failed.exit_code
            told = answer and (answer.get("error") or answer.get("message"))
            run.error = told or _sudden_end(arguments, child.returncode)
        return None if answer is None or "error" in answer else answer

    def _relay(self, region: str, line: str) -> None:
        if entry := json_object(line):
            if self._watch:
                self._watch(entry)
            self.log(region, _LEVELS.get(entry.get("level", ""), logging.INFO), entry.get("message", line))
        # An error also comes with the child's answer, and is told from there.
        elif line and not line.startswith(("Error: ", "Refused: ")):
            self.log(region, logging.WARNING, line)

    def log(self, region: str, level: int, message: str, **fields: Any) -> None:
        text = message if self._structured else f"{region}: {message}"
        with self._turn:
            log.log(level, "%s", text, extra={"fields": {"region": region, **fields}})


def _sudden_end(arguments: Sequence[str], code: int) -> str:
    step = f"`osmleads {' '.join(arguments)}`"
    if code == -signal.SIGKILL:
        return f"{step} was killed, as happens when memory runs out; run it again, or lower --jobs."
    return f"{step} ended with status {code} and no answer; its last lines are in the log."


def json_object(text: str | bytes) -> dict[str, Any] | None:
    with suppress(ValueError):
        if isinstance(parsed := json.loads(text), dict):
            return parsed
    return None
