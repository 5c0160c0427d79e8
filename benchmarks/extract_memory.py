"""Time and peak memory of `load osm` on a generated country, also with two million tracked ids.

Run it as `python -m benchmarks.extract_memory`. It needs about 3 GB of disk.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import psutil

from benchmarks.country import ADDRESSES, ID_STEP, Country
from benchmarks.scale.measuring import REPEATS, Measured, measure, median
from osmleads.config.workspace import Workspace
from osmleads_core.sidecar.connection import scalar
from osmleads_core.sidecar.server import EmbeddedServer
from osmleads_loader.osm.blocks import TYPES

LIMIT_MB = 1000
LIMIT_RATIO = 1.5
HIGHEST_ID = {"node": 14_000_000_000, "way": 1_500_000_000, "relation": 21_000_000}
SETTINGS = """
[noco]
url = "http://127.0.0.1:9"
table_id = "unused"
schema = "public"
table = "unused"

[regions.large]
profiles = ["luxeillum"]
"""
_CONNECT = "from osmleads.config.workspace import Workspace; Workspace('osmleads.toml').connect().close()"
_SURROUNDED = """
    select count(*) filter (where jsonb_array_length(surroundings -> 'boundaries') = 3) as bounded,
        count(surroundings -> 'building') as housed
    from raw.osm_span
    inner join raw.osm_surroundings using (surroundings_hash)
"""


@contextmanager
def empty_sidecar(python: Path) -> Iterator[Path]:
    """Its folder. It is running and migrated, so that a load's time holds neither."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "osmleads.toml").write_text(SETTINGS, encoding="ascii")
        try:
            subprocess.run([python, "-c", _CONNECT], cwd=folder, check=True)
            yield folder
        finally:
            EmbeddedServer(Workspace(folder / "osmleads.toml").settings.sidecar.dir).stop()


def load(python: Path, folder: Path, extract: Path, expected: int) -> Measured:
    server = int(next(folder.rglob("postmaster.pid")).read_text().split()[0])
    call = ["load", "osm", "large", "--file", str(extract), "--as-of", "2026-01-01", "--json"]
    run = measure([python, "-m", "osmleads", *call], [psutil.Process(server)], folder)
    if json.loads(run.stdout).get("kept_objects") != expected:
        raise click.ClickException(f"The load should keep {expected:,} objects, but said {run.stdout}.")
    return run


def first_load(python: Path, extract: Path, country: Country) -> Measured:
    businesses = sum(map(len, country.businesses.values()))
    with empty_sidecar(python) as folder:
        run = load(python, folder, extract, businesses)
        if python == Path(sys.executable):
            with Workspace(folder / "osmleads.toml").connect() as connection:
                stored = connection.execute(_SURROUNDED).fetchone()
            if stored != (expected := {"bounded": businesses, "housed": country.housed}):
                raise click.ClickException(f"The surroundings should be {expected}, but are {stored}.")
    return run


def track_ids(workspace: Workspace, country: Country, tracked: int) -> int:
    """Mostly other regions' ids. Returns how many objects a load has to keep, these and the businesses."""
    chance = random.Random(2)
    kept = 0
    with workspace.connect() as connection:
        seq = scalar(connection, "select nextval('raw.osm_watch_seq')")
        with connection.cursor().copy("copy raw.osm_watch from stdin") as copy:
            for kind, share in zip(TYPES, (0.7, 0.29, 0.01), strict=True):
                step, wanted = ID_STEP[kind], int(tracked * share)
                held = range(step, step * (country.counts[kind] + 1), step)
                ids = set(chance.sample(held, min(wanted // 20, len(held))))
                while len(ids) < wanted:
                    ids.add(chance.randrange(1, HIGHEST_ID[kind]))
                for number in ids:
                    copy.write_row((kind, number, seq))
                kept += len({number for number in ids if number in held} | country.businesses[kind])
    return kept


def report(title: str, run: Measured) -> None:
    click.echo(
        f"{title}: {run.seconds:.1f} s {list(run.all_seconds) or ''}, {run.cpu_seconds:.1f} CPU s with the "
        f"sidecar's, peak {run.process_mb:,} MB; other work took {run.other_cpu_seconds:.1f} CPU s"
    )


@click.command(help=__doc__)
@click.option(
    "--addresses", type=click.IntRange(1000, 3_000_000), default=ADDRESSES, help="Addressed buildings."
)
@click.option("--tracked", type=click.IntRange(0, 20_000_000), default=2_000_000)
@click.option("--repeats", type=click.IntRange(1), default=REPEATS)
@click.option("--against", type=click.Path(exists=True, path_type=Path), help="A checkout with its .venv.")
def main(addresses: int, tracked: int, repeats: int, against: Path | None) -> None:
    python = Path(sys.executable)
    pythons = [python, against.absolute() / ".venv/bin/python"] if against else [python]
    with tempfile.TemporaryDirectory() as name:
        extract = Path(name) / "country.osm.pbf"
        country = Country(extract, addresses)
        click.echo(
            f"{country.counts.total():,} objects ({extract.stat().st_size / 1e6:.0f} MB), with "
            f"{sum(map(len, country.businesses.values())):,} businesses, "
            f"of which {country.housed:,} need their building"
        )
        rounds = [[first_load(one, extract, country) for one in pythons] for _ in range(repeats)]
        ours, *others = map(median, zip(*rounds, strict=True))
        with empty_sidecar(python) as folder:
            expected = track_ids(Workspace(folder / "osmleads.toml"), country, tracked)
            tracking = load(python, folder, extract, expected)
    report("First load", ours)
    report(f"With {tracked:,} tracked ids", tracking)
    for theirs in others:
        report(f"First load of {against}", theirs)
        click.echo(
            f"Ratio: {ours.seconds / theirs.seconds:.2f}, by CPU {ours.cpu_seconds / theirs.cpu_seconds:.2f}"
        )
    if max(ours.process_mb, tracking.process_mb) >= LIMIT_MB:
        raise click.ClickException(f"That is over the limit of {LIMIT_MB:,} MB.")
    if any(ours.seconds > LIMIT_RATIO * theirs.seconds for theirs in others):
        raise click.ClickException(f"That is over {LIMIT_RATIO} times as long.")


if __name__ == "__main__":
    main()
