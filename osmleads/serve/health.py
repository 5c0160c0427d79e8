"""Whether the page could work now. The answer is yes or no, and the cause goes to the log."""

import logging
import threading
from collections.abc import Callable

from osmleads_core.sidecar.connection import first_line

PATIENCE_SECONDS = 3.0

log = logging.getLogger(__name__)


class Health:
    """Anyone may ask, so one trial runs at a time. It has its own thread, since a silent sidecar holds it up."""

    def __init__(self, trial: Callable[[], object]) -> None:
        self._trial = trial
        self._lock = threading.Lock()
        self._running = threading.Thread()
        self._found: str | None = None
        self._logged: str | None = None

    def is_good(self) -> bool:
        with self._lock:
            if not self._running.is_alive():
                self._running = threading.Thread(target=self._try, daemon=True)
                self._running.start()
            running = self._running
        running.join(PATIENCE_SECONDS)
        fault = "The sidecar does not answer." if running.is_alive() else self._found
        if fault != self._logged:
            self._logged = fault
            if fault:
                log.warning("The page does not work. %s", fault)
            else:
                log.info("The page works again.")
        return fault is None

    def _try(self) -> None:
        try:
            self._trial()
        except Exception as error:
            self._found = first_line(error)
        else:
            self._found = None
