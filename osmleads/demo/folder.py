"""The demo's folder. A mark says whether a demo began or finished there. Nothing in it is ever deleted."""

import itertools
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from osmleads.demo.story import EXTRACTS_FOLDER
from osmleads.sandbox import down
from osmleads.sandbox.lifecycle import OUR_NAMES
from osmleads.sandbox.state import STATE_FILE, write_private
from osmleads_core.sidecar.errors import Refused, WrongCall

MARK = "osmleads-demo.json"
_MADE_BY_A_DEMO = (*OUR_NAMES, STATE_FILE, EXTRACTS_FOLDER, ".osmleads")

log = logging.getLogger("osmleads")


class DemoFolder:
    def __init__(self, path: Path, fingerprint: str) -> None:
        self.path, self._fingerprint = path.resolve(), fingerprint

    @contextmanager
    def claimed(self) -> Iterator[dict[str, Any] | None]:
        """Yields the findings of the same demo if it finished here; else readies the folder for a new one."""
        self._earlier_findings()
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / "osmleads-demo.lock").acquire(blocking=False)
        except Timeout:
            raise Refused(f"A demo is running in {self.path}; wait for it, or give another --dir.") from None
        with lock:
            findings = self._earlier_findings()
            if findings is None:
                self._set_aside_leftovers()
                self.mark(None)
            yield findings

    def mark(self, findings: dict[str, Any] | None) -> None:
        write_private(self.path / MARK, json.dumps({"fingerprint": self._fingerprint, "findings": findings}))

    def stop_servers(self) -> None:
        if (self.path / STATE_FILE).exists():
            down(self.path)

    def _earlier_findings(self) -> dict[str, Any] | None:
        made = self._made()
        if not os.path.lexists(self.path / MARK):
            if made:
                raise WrongCall(
                    f"{self.path} is no demo's folder and holds {made[0]}; give a new one with --dir."
                )
            return None
        try:
            mark = json.loads((self.path / MARK).read_bytes())
            fingerprint, findings = mark["fingerprint"], mark["findings"]
        except (ValueError, KeyError, TypeError):
            raise WrongCall(
                f"{self.path / MARK} is not a demo's file; give a new folder with --dir."
            ) from None
        if not findings or STATE_FILE not in made:
            return None
        if fingerprint != self._fingerprint:
            raise WrongCall(
                f"{self.path} holds a demo of other data, which stays; give a new folder with --dir."
            )
        return dict(findings)

    def _made(self) -> list[str]:
        return [name for name in _MADE_BY_A_DEMO if os.path.lexists(self.path / name)]

    def _set_aside_leftovers(self) -> None:
        """Someone may have worked in the sandbox of a demo that was cut off."""
        if not self._made():
            return
        self.stop_servers()
        names = (self.path / f"unfinished-{number}" for number in itertools.count(1))
        aside = next(path for path in names if not os.path.lexists(path))
        aside.mkdir()
        for name in self._made():
            (self.path / name).rename(aside / name)
        log.info("An earlier demo did not finish; its files are now in %s, which you can delete", aside)
