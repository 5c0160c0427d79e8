"""Peak memory of `load osm` with two million tracked ids, on a small and on a large extract.

Run it as `python -m benchmarks.extract_memory`. It needs about 4 GB of disk.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click
import osmium
import psutil

from osmleads.config.workspace import Workspace
from osmleads_core.sidecar.connection import scalar
from osmleads_core.sidecar.server import EmbeddedServer
from osmleads_loader.osm.blocks import TYPES

LIMIT_BYTES = 2_500_000_000
HIGHEST_ID = {"node": 14_000_000_000, "way": 1_500_000_000, "relation": 21_000_000}
SHARE = {"node": 0.879, "way": 0.12, "relation": 0.001}
SETTINGS = """
[noco]
url = "http://127.0.0.1:9"
table_id = "unused"
schema = "public"
table = "unused"

[regions.large]
profiles = ["luxeillum"]
"""


def spread(kind: str, objects: int) -> range:
    """Evenly over the real range, which is the worst case for a bitmap."""
    count = int(objects * SHARE[kind])
    step = HIGHEST_ID[kind] // count
    return range(step, step * (count + 1), step)


def opl_lines(objects: int) -> Iterator[str]:
    """One object in a hundred is a business."""
    chance = random.Random(1)
    nodes, ways, relations = (spread(kind, objects) for kind in TYPES)

    def tags(place: int, others: str) -> str:
        if place % 100:
            return others
        number = chance.randrange(10**8)
        return (
            f"amenity=cafe,name=Cafe%20%{number},phone=+377%20%{number},website=https://c{number}.example,"
            f"addr:street=Rue%20%{number % 999},addr:housenumber={number % 99},opening_hours=Mo-Fr"
        )

    for place, node in enumerate(nodes):
        lon = 7 + (place // 8000 % 100 + chance.random()) / 100
        lat = 43 + (place // 800_000 + chance.random()) / 100
        yield f"n{node} v1 T{tags(place, '')} x{lon:.7f} y{lat:.7f}\n"
    for place, way in enumerate(ways):
        corners = ",".join(f"n{node}" for node in nodes[place * 7 : place * 7 + 7])
        yield f"w{way} v1 T{tags(place, 'building=yes')} N{corners}\n"
    for place, relation in enumerate(relations):
        yield f"r{relation} v1 T{tags(place, 'type=route')} Mw{chance.choice(ways)}@outer\n"


def write_large_extract(path: Path, objects: int) -> None:
    text = path.with_suffix(".opl")
    with text.open("w", encoding="ascii") as file:
        file.writelines(opl_lines(objects))
    with osmium.SimpleWriter(path) as writer:
        osmium.apply(text, writer)
    text.unlink()


def track_ids(workspace: Workspace, objects: int, tracked: int) -> int:
    """Mostly other regions' ids. Returns how many objects a load has to keep, these and the businesses."""
    chance = random.Random(2)
    kept = 0
    with workspace.connect() as connection:
        seq = scalar(connection, "select nextval('raw.osm_watch_seq')")
        with connection.cursor().copy("copy raw.osm_watch from stdin") as copy:
            for kind, share in zip(TYPES, (0.7, 0.29, 0.01), strict=True):
                held, wanted = spread(kind, objects), int(tracked * share)
                ids = set(chance.sample(held, min(wanted // 20, len(held))))
                while len(ids) < wanted:
                    ids.add(chance.randrange(1, HIGHEST_ID[kind]))
                for number in ids:
                    copy.write_row((kind, number, seq))
                kept += len({number for number in ids if number in held}.union(held[::100]))
    return kept


def measure(folder: Path, objects: int, tracked: int) -> bool:
    config, extract = folder / "osmleads.toml", folder / "large.osm.pbf"
    config.write_text(SETTINGS, encoding="ascii")
    write_large_extract(extract, objects)
    workspace = Workspace(config)
    try:
        expected = track_ids(workspace, objects, tracked)
        call = [
            "--config",
            str(config),
            "load",
            "osm",
            "large",
            "--file",
            str(extract),
            "--as-of",
            "2026-01-01",
        ]
        started, resident, own = time.monotonic(), 0, 0
        load = psutil.Popen([sys.executable, "-m", "osmleads", *call, "--json"], stdout=subprocess.PIPE)
        while load.poll() is None:
            with suppress(psutil.NoSuchProcess):
                memory = load.memory_info()
                resident, own = max(resident, memory.rss), max(own, memory.rss - memory.shared)
            time.sleep(0.01)
        seconds, result = time.monotonic() - started, json.loads(load.communicate()[0])
    finally:
        EmbeddedServer(workspace.settings.sidecar.dir).stop()
    if result.get("kept_objects") != expected:
        raise click.ClickException(f"The load should keep {expected:,} objects, but said {result}.")
    click.echo(
        f"{objects:,} objects ({extract.stat().st_size / 1e6:.0f} MB), {tracked:,} tracked ids, "
        f"{expected:,} kept: {seconds:.1f} s, peak {resident / 1e6:,.0f} MB resident, "
        f"{own / 1e6:,.0f} MB without mapped files"
    )
    return resident < LIMIT_BYTES


@click.command(help=__doc__)
@click.option("--objects", type=click.IntRange(10_000), multiple=True, default=[2_000_000, 20_000_000])
@click.option("--tracked", type=click.IntRange(0, 20_000_000), default=2_000_000)
def main(objects: list[int], tracked: int) -> None:
    for size in objects:
        with tempfile.TemporaryDirectory() as folder:
            if not measure(Path(folder), size, tracked):
                raise click.ClickException(f"That is over the limit of {LIMIT_BYTES / 1e9} GB.")


if __name__ == "__main__":
    main()
