"""Seeded faults against `apply` on a real NocoDB: `python -m benchmarks.faults --faults 500`.

Each fault meets a few approved actions of one kind. The table is held against the ledger straight after
it, and again after one more `apply`.
"""

import contextlib
import json
import multiprocessing
import os
import random
import signal
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
import httpx
import psycopg
from tqdm import tqdm

from osmleads.config.workspace import Workspace
from osmleads.jobs.applying import apply_plan
from osmleads.sandbox import down, up
from osmleads_writer.journal import Journal
from tests.support import proxy
from tests.support.tables import OwnTable
from tests.support.writing import KINDS, Stage

# The first action goes alone, as the proof. Refreshes get two batches after it.
ACTIONS = {"create": 3, "refresh": 4, "delete": 2}
_PACE = {"update_batch": 2}
KILLED = "kill -9"
_LATE = {"timeout_seconds": 0.5, "settle_seconds": 2}


def faults_of(stage: Stage) -> dict[str, proxy.Fault]:
    def restart_after_commit(request: proxy.Request, forward: proxy.Forward) -> None:
        forward(request)
        stage.sandbox.restart_noco()

    page = {"html": "<html><h1>502 Bad Gateway</h1></html>"}
    return {
        "connection lost before the request": proxy.lost_before,
        "reply lost after the commit": proxy.lost_after,
        "time-out whose write lands later": proxy.lands_after(0.7),
        "429": proxy.answers(429, headers={"retry-after": "0"}),
        "500": proxy.answers(500),
        "500 after the commit": proxy.answers(500, after_commit=True),
        "502 with HTML": proxy.answers(502, after_commit=False, **page),
        "502 with HTML after the commit": proxy.answers(502, after_commit=True, **page),
        "200 that wrote nothing": proxy.writes_nothing,
        "revoked token": proxy.token_revoked,
        "lost sidecar": proxy.followed_by(stage.cut_sidecar),
        "restart of NocoDB": restart_after_commit,
    }


def survive(stage: Stage, kind: str, fault: str, *, on_write: int = 1) -> list[str]:
    """The flaws that a fault on the given write, counted from 0, leaves behind."""
    actions, fired = stage.approve(kind, ACTIONS[kind]), stage.proxy.faults_fired
    stage.configure(writer=_PACE | (_LATE if fault.startswith("time-out") else {}))
    stage.proxy.inject(*[None] * on_write, faults_of(stage)[fault])
    with contextlib.suppress(psycopg.OperationalError):
        stage.apply()
    stage.proxy.heal()
    if stage.proxy.faults_fired == fired:
        return [f"the fault did not fire on a {kind}"]
    return _recover(stage, actions)


def survive_kill(stage: Stage, kind: str, step: int) -> list[str] | None:
    """None when `apply` has fewer steps than that, and so has ended by itself."""
    actions = stage.approve(kind, ACTIONS[kind])
    exit_code, _ = _apply_in_child(stage, step)
    stage.proxy.heal()
    if exit_code not in (0, -signal.SIGKILL):
        return [f"apply ended with {exit_code} before step {step}"]
    flaws = _recover(stage, actions)
    return flaws if flaws or exit_code else None


def count_steps(stage: Stage, kind: str) -> int:
    stage.approve(kind, ACTIONS[kind])
    return _apply_in_child(stage, -1)[1]


def _recover(stage: Stage, actions: list[dict[str, Any]]) -> list[str]:
    # PostgreSQL frees a dead client's locks, and ends its last commit, a moment after it has gone.
    stage.wait_for_writer()
    flaws = stage.flaws(actions, finished=False)
    stage.configure()
    result = stage.apply()
    return flaws + stage.flaws(actions) + ([f"the next apply gave {result}"] if result.exit_code else [])


def _apply_in_child(stage: Stage, fatal_step: int) -> tuple[int | None, int]:
    stage.configure(writer=_PACE)
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([apply_plan.__module__, Stage.__module__])
    steps = processes.RawValue("i", 0)
    arguments = (stage.config, stage.plan_id, stage.approved_deletes(), steps, fatal_step)
    child = processes.Process(target=_apply_until, args=arguments)
    child.start()
    child.join()
    return child.exitcode, steps.value


def _apply_until(config: Path, plan_id: int, deletes: int, steps: Any, fatal_step: int) -> None:
    """From the first intent on, each sidecar statement and commit is a step, and each call two."""
    has_begun = False

    def step() -> None:
        if has_begun:
            if steps.value == fatal_step:
                os.kill(os.getpid(), signal.SIGKILL)
            steps.value += 1

    def stepping(owner: type, name: str, counts: Callable[..., bool], *, after: bool = False) -> None:
        original = getattr(owner, name)

        def call(*arguments: Any, **options: Any) -> Any:
            if counts(*arguments):
                step()
            value = original(*arguments, **options)
            if after:
                step()
            return value

        setattr(owner, name, call)

    def begin(journal: Journal, event: str, *rest: Any) -> bool:
        nonlocal has_begun
        has_begun = has_begun or event == "intent"
        return False

    stepping(Journal, "add", begin)
    stepping(psycopg.Connection, "execute", lambda connection, *rest: not connection.read_only)
    stepping(psycopg.Transaction, "__exit__", lambda *arguments: True)
    stepping(httpx.Client, "send", lambda *arguments: True, after=True)
    raise SystemExit(apply_plan(Workspace(config), plan_id, allow_deletes=deletes).exit_code)


def schedule(stage: Stage, seed: int) -> Iterator[tuple[str, str, int]]:
    """Every fault on every write, and a kill at every step; then that again, shuffled."""
    restart, *faults = reversed(faults_of(stage))
    kills = [(kind, KILLED, step) for kind in KINDS for step in range(count_steps(stage, kind))]
    writes = [(kind, write) for kind in KINDS for write in range(3 if kind == "refresh" else 2)]
    cases = [(kind, fault, write) for kind, write in writes for fault in faults] * 3 + kills
    yield from ((kind, restart, 1) for kind in KINDS)
    shuffler = random.Random(seed)
    while True:
        yield from shuffler.sample(cases, len(cases))


@click.command(help=__doc__)
@click.option("--faults", default=500, type=click.IntRange(1, 5000), show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--own-table", is_flag=True, help="On a table of eight columns, which has no job_id.")
def main(faults: int, seed: int, own_table: bool) -> None:
    started, met, flaws = time.monotonic(), Counter[str](), []
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as cleanup:
        sandbox = up(Path(folder, "sandbox"))
        cleanup.callback(down, sandbox.dir)
        stage = Stage(sandbox, sandbox.sidecar_dsn, Path(folder), OwnTable(sandbox) if own_table else None)
        cleanup.callback(stage.close)
        stage.prepare(*(ACTIONS[kind] * (faults // 2 + 25) for kind in KINDS))
        bar = cleanup.enter_context(tqdm(total=faults, unit=" faults", disable=None))
        for kind, fault, place in schedule(stage, seed):
            found = (
                survive_kill(stage, kind, place)
                if fault == KILLED
                else survive(stage, kind, fault, on_write=place)
            )
            if found is not None:
                met[fault] += 1
                flaws += [f"{fault} at {place} of a {kind}: {flaw}" for flaw in found]
                bar.update()
            stage.tidy()
            if met.total() == faults:
                break
    seconds = round(time.monotonic() - started)
    report = {"seed": seed, "faults": met.total(), "by_fault": dict(met), "flaws": flaws, "seconds": seconds}
    click.echo(json.dumps(report, indent=2))
    raise SystemExit(bool(flaws))


if __name__ == "__main__":
    main()
