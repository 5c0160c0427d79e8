"""Servers that outlive the command that starts them."""

import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import psutil

# Python warns when the handle of a running child is collected.
_children: list[subprocess.Popen[bytes]] = []


def spawn(command: Sequence[str | Path], log: Path, **options: Any) -> subprocess.Popen[bytes]:
    """Start `command` in a session of its own, out of reach of the terminal's Ctrl-C."""
    output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    try:
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True, **options
        )
    finally:
        os.close(output)
    _children[:] = [*(other for other in _children if other.poll() is None), child]
    return child


def is_alive(process: psutil.Process) -> bool:
    """A container without an init process keeps dead servers as zombies."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def end(process: psutil.Process, *steps: tuple[signal.Signals, float]) -> bool:
    """Send each signal in turn and wait its seconds, until the process is gone. Say whether it is."""
    for signal_number, seconds in steps:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.send_signal(signal_number)
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if not is_alive(process):
                for child in _children:
                    child.poll()
                return True
            time.sleep(0.02)
    return False


def last_complaint(output: str) -> str:
    """The line of a program's output that best explains why it gave up."""
    lines = [line.strip() for line in output.splitlines()[-40:] if line.strip()]
    errors = [line for line in lines if any(word in line.lower() for word in ("fatal", "panic", "error"))]
    return (errors or lines or ["no output"])[-1][:300]
