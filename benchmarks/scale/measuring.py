"""Runs a command and measures it, together with the servers that work for it."""

import contextlib
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import psutil

from osmleads_core.sidecar.errors import Failed

MEGABYTE = 2**20
REPEATS = 3
SAMPLE_SECONDS = 0.05
SAMPLES_BETWEEN_SERVERS = 20
_BUILT = re.compile(r"Built (\w+) \(\d+ of \d+\) in (\d+) s")


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    """Of the command and the servers."""
    other_cpu_seconds: float
    """Of everything else on the machine. Unless it is near zero, the run was disturbed."""
    load_average: float
    process_mb: int
    server_mb: int
    """What the servers' processes held for themselves, without shared buffers."""
    slowest_models: dict[str, int]
    stdout: str = field(repr=False)
    all_seconds: tuple[float, ...] = ()
    """Of each run, where this is the median of several."""


def measure(
    command: Sequence[str | Path], servers: Sequence[psutil.Process], folder: Path | None = None
) -> Measured:
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        ours_before, all_before, start = _our_cpu(servers), _machine_cpu(), time.perf_counter()
        child = psutil.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
        process_bytes = server_bytes = samples = 0
        while child.poll() is None:
            with contextlib.suppress(psutil.Error):
                process_bytes = max(process_bytes, child.memory_info().rss)
                if samples % SAMPLES_BETWEEN_SERVERS == 0:
                    held = [process.memory_info() for process in _families(servers)]
                    server_bytes = max(server_bytes, sum(m.rss - getattr(m, "shared", 0) for m in held))
            samples += 1
            time.sleep(SAMPLE_SECONDS)
        seconds = time.perf_counter() - start
        ours = _our_cpu(servers) - ours_before
        stdout.seek(0)
        stderr.seek(0)
        output, progress = stdout.read(), stderr.read()
    if child.returncode != 0:
        raise Failed(f"{' '.join(map(str, command[:8]))} failed: {progress[-1500:]} {output[-1500:]}")
    models = sorted(_BUILT.findall(progress), key=lambda built: -int(built[1]))
    return Measured(
        seconds=seconds,
        cpu_seconds=ours,
        other_cpu_seconds=max(_machine_cpu() - all_before - ours, 0),
        load_average=os.getloadavg()[0],
        process_mb=process_bytes // MEGABYTE,
        server_mb=server_bytes // MEGABYTE,
        slowest_models={name: int(taken) for name, taken in models[:8]},
        stdout=output,
    )


def median(runs: Iterable[Measured]) -> Measured:
    """The middle run by wall time. A virtual machine's speed wanders, which one short run would not show."""
    ordered = sorted(runs, key=lambda run: run.seconds)
    return replace(ordered[len(ordered) // 2], all_seconds=tuple(round(run.seconds, 1) for run in ordered))


def _families(servers: Sequence[psutil.Process]) -> list[psutil.Process]:
    return [process for server in servers for process in (server, *server.children())]


def _our_cpu(servers: Sequence[psutil.Process]) -> float:
    """A process that has ended counts in its parent."""
    total = 0.0
    for process in (psutil.Process(), *_families(servers)):
        with contextlib.suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def _machine_cpu() -> float:
    times = psutil.cpu_times()
    return times.user + times.nice + times.system
