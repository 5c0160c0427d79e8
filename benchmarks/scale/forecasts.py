"""What `region add` expects of a first run, beside what that run takes."""

import contextlib
import tempfile
from pathlib import Path

from benchmarks.scale.bench import OBJECTS, Bench, Comparison, Figure
from benchmarks.scale.installation import REGION, Site
from benchmarks.scale.measuring import Measured
from benchmarks.scale.world import LeadTable, World
from tests.support._serving import serving
from tests.support.geofabrik import Geofabrik

FACTOR = 2
PROFILES = ["luxeillum", "saas_redesign"]


def first_runs(bench: Bench) -> Comparison:
    small, large = bench.generated(OBJECTS // 20), bench.generated(OBJECTS // 2)
    cases = {
        "small": (small, small.table),
        "large": (large, large.table),
        "large, no leads": (large, large.own_country("no_leads", country="none")),
    }
    runs, figures, facts = {}, [], {}
    for name, (world, table) in cases.items():
        expected, runs[name], peak_bytes = _first_run(bench, world, table)
        facts[name] = expected | {"measured_disk_bytes": peak_bytes}
        figures += [
            Figure(f"{name}: expected / measured {what}", ratio, at_most=FACTOR, at_least=1 / FACTOR)
            for what, ratio in (
                ("disk", expected["disk_bytes"] / peak_bytes),
                ("time", expected["seconds"] / runs[name].seconds),
            )
        ]
    return Comparison(
        f"{small.objects:,} and {large.objects:,} businesses in whole maps", runs, figures, facts
    )


def _first_run(bench: Bench, world: World, table: LeadTable) -> tuple[dict[str, int], Measured, int]:
    site = Site("forecast", world, bench.rules, table).create()
    with serving(Geofabrik()) as mirror, tempfile.TemporaryDirectory(dir=bench.folder) as cache:
        mirror.list_region(f"world/{REGION}", parent="world", countries=["DE"])
        mirror.publish(f"world/{REGION}", world.extract(1, whole_map=True), day="250101")
        mirror.publish(f"world/{REGION}", world.extract(2, whole_map=True))
        site.configure(regions={}, geofabrik={"base_url": mirror.url, "cache_dir": cache})
        _, added = site.run("region", "add", REGION, "--profile", *PROFILES)
        # A generated map has no boundaries to tell its country.
        site.configure(regions={REGION: {"geofabrik": REGION, "countries": ["DE"], "profiles": PROFILES}})
        with site.watching_disk(lambda: _bytes_in(Path(cache)) / 1e9) as sizes:
            measured, _ = site.run("run", REGION)
    site.drop()
    return added["regions"][REGION], measured, round((max(sizes) - sizes[0]) * 1e9)


def _bytes_in(folder: Path) -> int:
    total = 0
    with contextlib.suppress(FileNotFoundError):
        for path in folder.rglob("*"):
            total += path.stat().st_blocks * 512
    return total
