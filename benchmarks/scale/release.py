"""This checkout beside an earlier release, on one world: the time and disk of two months, and of matching."""

import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.scale import answers
from benchmarks.scale.bench import OBJECTS, Bench, Comparison, Figure
from benchmarks.scale.installation import REGION, Site
from benchmarks.scale.measuring import Measured
from osmleads.dbt.rules import prepare_rules
from osmleads.profiles.catalog import PROFILE_SEEDS, seed_path
from osmleads_core.sidecar.errors import WrongCall

TARGETS = {
    "first plan": 0.75,
    "second month": 1.0,
    "GB kept": 0.35,
    "GB at the peak": 0.7,
    "GB that planning again adds": 0.05,
    "ranks 1 to 8": 0.7,
}


@dataclass
class Side:
    site: Site
    runs: dict[str, Measured] = field(default_factory=dict)
    sizes: dict[str, float] = field(default_factory=dict)

    def figures(self) -> dict[str, float]:
        return {title: round(run.seconds, 1) for title, run in self.runs.items()} | self.sizes


def beside_release(bench: Bench) -> Comparison:
    if bench.against is None:
        raise WrongCall("Name a checkout of the earlier release, with its .venv, by --against.")
    world = bench.generated(OBJECTS)
    ours = Side(Site("ours", world, _rules_with_profiles_of(bench.against)).create())
    theirs = Side(Site("theirs", world, None, checkout=bench.against).create())
    for step in (_first_month, _second_month):
        decided = [step(bench, side) for side in (theirs, ours)]
        answers.expect("what this checkout decides", decided[1], decided[0])
        world.enrich()
    for side in (theirs, ours):
        side.site.drop()
    return Comparison(
        f"{world.objects:,} objects and {world.rows:,} leads",
        {
            f"{who} {title}": run
            for who, side in (("our", ours), ("their", theirs))
            for title, run in side.runs.items()
        },
        [
            Figure(f"{title}, ours / theirs", ours.figures()[title] / theirs.figures()[title], at_most=target)
            for title, target in TARGETS.items()
        ],
        {"ours": ours.figures(), "theirs": theirs.figures()},
    )


def _rules_with_profiles_of(checkout: Path) -> Path:
    """So that both sides want the same businesses."""
    with tempfile.TemporaryDirectory() as seeds:
        for name in PROFILE_SEEDS:
            shutil.copy(seed_path(checkout, name), seeds)
        return prepare_rules(None, Path(seeds)).folder


def _first_month(bench: Bench, side: Side) -> dict[str, int]:
    site = side.site
    side.runs["first load noco"], _ = site.run("load", "noco")
    side.runs["first load osm"], _ = site.run("load", "osm", REGION, "--file", site.world.extract(1))
    # On a copy, so that it fills no cache for the first plan.
    copy = Site("matching", site.world, site.rules, checkout=site.checkout).create(copy_of=site)
    for title, build in (("", "keys"), ("ranks 1 to 8", "ranks"), ("ranks 1 to 8 again", "ranks")):
        measured = copy.python("-m", "benchmarks.scale.matching", copy.config, build)
        if title:
            side.runs[title] = measured
    copy.drop()
    planned = bench.planned(site, month=1)
    side.runs["first plan"] = planned.measured
    side.sizes |= {"GB kept": planned.gigabytes, "GB at the peak": planned.peak_gigabytes}
    return planned.decisions


def _second_month(bench: Bench, side: Side) -> dict[str, int]:
    planned = bench.planned(side.site, month=2)
    side.runs["second month"] = planned.measured
    side.runs["plan again"], _ = side.site.run("plan", REGION)
    side.sizes["GB after the second month"] = planned.gigabytes
    side.sizes["GB that planning again adds"] = round(side.site.gigabytes() - planned.gigabytes, 4)
    return planned.decisions
