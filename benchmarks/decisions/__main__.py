"""Random histories of two people's decisions in two overlapping regions: `python -m benchmarks.decisions`.

Hypothesis draws what they do, on the command line and on the review page, before a real NocoDB. A small
model of who said what holds that nothing is written without an approval, on a withdrawn answer, or against
a rejection for the same business; that whatever is called taken back is so; that no object has two leads;
and that no value which a person typed is lost.
"""

import contextlib
import json
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.decisions.history import OPTIONAL, explore
from benchmarks.decisions.world import World, world_in
from osmleads.sandbox import down, up
from osmleads_core.sidecar.server import EmbeddedServer


@contextlib.contextmanager
def own_world() -> Iterator[World]:
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as cleanup:
        folder = Path(name)
        sandbox = up(folder / "sandbox")
        cleanup.callback(down, sandbox.dir)
        server = EmbeddedServer(folder / "sidecar", settings={"fsync": "off"})
        server.start()
        cleanup.callback(server.stop)
        yield cleanup.enter_context(world_in(sandbox, server, folder))


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
@click.option("--histories", default=20, show_default=True, help="Of 30 steps, without a new plan.")
@click.option("--long-histories", default=5, show_default=True, help="Of 60 steps, with up to 4 plans.")
@click.option("--without", multiple=True, type=click.Choice(OPTIONAL), help="Never draw these.")
@click.option("--keep-going", is_flag=True, help="Count what is broken, instead of stopping at the first.")
def main(seed: int, histories: int, long_histories: int, without: tuple[str, ...], keep_going: bool) -> None:
    started, tally = time.monotonic(), Counter[str]()
    with own_world() as world:
        for count, steps, builds in ((histories, 30, 0), (long_histories, 60, 4)):
            tally += explore(world, seed, count, steps, builds, without, keep_going) if count else Counter()
    report = {"seed": seed, "seconds": round(time.monotonic() - started), **dict(sorted(tally.items()))}
    click.echo(json.dumps(report, indent=2))
    if any(name.startswith("broken") for name in tally):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
