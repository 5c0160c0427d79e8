"""Ctrl-C and SIGTERM ask the writer to stop at the end of its batch; a second one stops it at once."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from osmleads_core.sidecar.errors import Failed

_GLANCE_SECONDS = 0.1


class Stopped(Failed):
    """The run cannot go on. What it has done stands, and the next one takes up the rest."""


class StopRequest:
    def __init__(self) -> None:
        self.is_made = False

    def honour(self) -> None:
        if self.is_made:
            raise Stopped("Interrupted; run `osmleads apply` again to go on.")

    def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.honour()
            time.sleep(min(left, _GLANCE_SECONDS))

    @contextmanager
    def on_signals(self) -> Iterator[None]:
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        earlier = {number: signal.signal(number, self._note) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)

    def _note(self, number: int, frame: FrameType | None) -> None:
        if self.is_made:
            raise KeyboardInterrupt
        self.is_made = True
