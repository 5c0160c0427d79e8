"""One command in a process of its own, which reads the settings anew and gives its memory back."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from osmleads.jobs.children import json_object
from osmleads_writer.stopping import StopRequest

# Longer than a continent takes. A command that is still running by then is taken to hang.
LONGEST_SECONDS = 48 * 3600


def run_child(
    command: Sequence[str], output: Path, stop: StopRequest, beat: Callable[[], None]
) -> dict[str, Any] | None:
    """Returns what it printed, or None if it was killed or crashed. Its log goes where ours does."""
    # In its own session, Ctrl-C reaches it only through us. A second signal would end a batch half way.
    with (
        output.open("wb") as stdout,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=stdout, start_new_session=True) as child,
    ):
        try:
            _watch(child, stop, beat)
        finally:
            # A month that was killed has not ended its regions' processes.
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGTERM)
    return json_object(output.read_bytes())


def _watch(child: subprocess.Popen[bytes], stop: StopRequest, beat: Callable[[], None]) -> None:
    started, is_told = time.monotonic(), False
    while child.poll() is None:
        if stop.is_made and not is_told:
            # Unlike SIGTERM, this lets every step clean up, such as a backup its draft.
            child.send_signal(signal.SIGINT)
            is_told = True
        if time.monotonic() - started < LONGEST_SECONDS:
            beat()
        with suppress(subprocess.TimeoutExpired):
            child.wait(0.5)
