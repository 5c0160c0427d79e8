"""What the comparisons share in one run: the worlds at its scale, and work that several of them need."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.scale import answers
from benchmarks.scale.installation import REGION, Site
from benchmarks.scale.measuring import Measured
from benchmarks.scale.world import World
from osmleads.dbt.rules import prepare_rules, shipped_project
from osmleads.sandbox import Sandbox

OBJECTS = 200_000
ROWS = 4_170_561

log = logging.getLogger("benchmark")


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    at_most: float | None = None
    at_least: float | None = None

    @property
    def is_met(self) -> bool:
        return (self.at_most is None or self.value <= self.at_most) and (
            self.at_least is None or self.value >= self.at_least
        )


@dataclass(frozen=True)
class Comparison:
    size: str
    runs: Mapping[str, Measured]
    figures: list[Figure]
    facts: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Planned:
    site: Site
    measured: Measured
    summary: dict[str, Any]
    decisions: dict[str, int]
    gigabytes: float
    peak_gigabytes: float


class Bench:
    def __init__(
        self,
        sandbox: Sandbox,
        folder: Path,
        scale: float,
        seed: int = 1,
        *,
        is_served: bool = True,
        against: Path | None = None,
    ) -> None:
        self.against = against
        self.sandbox, self.folder, self.scale, self.seed = sandbox, folder, scale, seed
        self._is_served = is_served
        # A copy, so that an edit of a model changes nothing under a run.
        self.rules = prepare_rules(None, shipped_project() / "seeds").folder

    @cached_property
    def world(self) -> World:
        return self.generated(OBJECTS, ROWS, is_served=self._is_served)

    def generated(self, objects: int, rows: int | None = None, *, is_served: bool = False) -> World:
        """Both are sizes at scale 1. Without `rows` the table holds only the region's country."""
        objects = max(round(objects * self.scale), 100)
        rows = max(round((rows or 0) * self.scale), 2 * objects)
        world = World(self.sandbox, self.folder, objects, rows, self.seed, is_served)
        world.generate()
        return world

    @cached_property
    def loaded(self) -> Site:
        """A sidecar with the whole table's snapshot and nothing else. It is kept, and copied for each use."""
        return Site(f"loaded{self.world.schema[5:]}", self.world, self.rules)

    @cached_property
    def first_plan(self) -> Planned:
        if not self.loaded.exists():
            self.loaded.create()
        self.loaded.run("load", "noco")
        return self.planned(Site("whole", self.world, self.rules).create(copy_of=self.loaded), month=1)

    def planned(self, site: Site, month: int) -> Planned:
        site.load_month(month)
        log.info("Planning month %d in %s", month, site.database)
        with site.watching_disk() as sizes:
            measured, summary = site.run("plan", REGION)
        log.info("It took %.0f s, with a peak of %d MB", measured.seconds, measured.process_mb)
        answers.check_plan(site, month)
        return Planned(site, measured, summary, answers.decisions(site), site.gigabytes(), max(sizes))
