"""Lets a region start only if the disks have room for it, beside the regions that are running."""

import os
import shutil
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from osmleads.config.workspace import Workspace
from osmleads.regions.forecast import Forecast, peak_bytes
from osmleads.terminal import in_bytes
from osmleads_core.sidecar.errors import Refused

# For an external sidecar: any folder on the disk that holds its data. SQL cannot tell how full that is.
SIDECAR_DISK_VARIABLE = "OSMLEADS_SIDECAR_DISK"
# For the write-ahead log, and for whatever else lives on that disk.
MARGIN = 1.25


class Disks:
    def __init__(self, workspace: Workspace) -> None:
        settings = workspace.settings
        sidecar = settings.sidecar.dir if workspace.is_embedded else os.environ.get(SIDECAR_DISK_VARIABLE)
        self._cache = _nearest_folder(settings.geofabrik.cache_dir)
        self._sidecar = _nearest_folder(Path(sidecar).absolute()) if sidecar else None
        self._promised: Counter[Path] = Counter()
        self._turn = threading.Condition()

    @property
    def sees_the_sidecar(self) -> bool:
        return self._sidecar is not None

    def needs(self, forecasts: list[Forecast], at_once: int = 1) -> dict[Path, int]:
        """With the margin, for a folder of each disk."""
        if self._sidecar and self._sidecar.stat().st_dev == self._cache.stat().st_dev:
            parts = {self._cache: forecasts}
        else:
            parts = {self._cache: [replace(each, sidecar_bytes=0, build_bytes=0) for each in forecasts]}
            if self._sidecar:
                parts[self._sidecar] = [replace(each, cache_bytes=0, scratch_bytes=0) for each in forecasts]
        return {folder: round(MARGIN * peak_bytes(part, at_once)) for folder, part in parts.items()}

    def shortage(self, needs: dict[Path, int]) -> str | None:
        for folder, need in needs.items():
            if need > (free := shutil.disk_usage(folder).free) - self._promised[folder]:
                return f"about {in_bytes(need)} on the disk of {folder}, which has {in_bytes(free)} free"
        return None

    @contextmanager
    def room_for(self, region: str, forecast: Forecast) -> Iterator[None]:
        needs = self.needs([forecast])
        with self._turn:
            self._turn.wait_for(lambda: not (self.shortage(needs) and self._promised.total()))
            if shortage := self.shortage(needs):
                raise Refused(
                    f"It needs {shortage}. Nothing was loaded. Free some space, or split the region. "
                    f"To try it all the same, run `osmleads load osm {region}` and `osmleads plan {region}`"
                    + (", which do without the old extracts." if forecast.yearly_extracts else ".")
                )
            self._promised.update(needs)
        try:
            yield
        finally:
            with self._turn:
                self._promised.subtract(needs)
                self._turn.notify_all()


def _nearest_folder(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if each.exists())
