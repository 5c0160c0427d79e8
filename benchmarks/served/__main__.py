"""python -m benchmarks.served [--regions 100] [--rows 1000000] [--dir D] [--late]

With --dir the ledger is kept, and generated only once. CPU seconds are the server's and PostgreSQL's together.
With --late, nine tenths of the rows are decided first, and stay so.
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.review_page import SETTINGS
from benchmarks.served.ledger import decide_most, seed
from benchmarks.served.running import served
from osmleads.config.workspace import Workspace
from osmleads_core.sidecar.connection import scalar
from osmleads_core.sidecar.server import EmbeddedServer
from tests.support.served_rows import as_seen, decision

RUNS = 5
_LISTS = {
    "questions": {"kind": "match", "purpose": "likely"},
    "rare_questions": {"kind": "match", "purpose": "unlikely"},
    "creates": {"kind": "create", "purpose": "usual"},
    "creates_of_a_trade": {"kind": "create", "purpose": "usual", "pattern": "trade 7 (luxeillum)"},
    "refreshes_of_a_region": {"kind": "refresh", "region": "r1"},
    "deletes": {"kind": "delete"},
}


class Reviewer:
    """Asks what the page asks."""

    def __init__(self, url: str) -> None:
        origin = url.partition("/?")[0]
        self.client = httpx.Client(base_url=origin, headers={"Origin": origin}, timeout=None, trust_env=False)
        self.client.get(url)

    def read(self, path: str, **values: object) -> Any:
        return (
            self.client.get(f"/api/{path}", params={k: str(v) for k, v in values.items()})
            .raise_for_status()
            .json()
        )

    def write(self, path: str, **values: object) -> Any:
        return self.client.post(f"/api/{path}", json=values).raise_for_status().json()

    def open_home(self) -> None:
        self.client.get("/").raise_for_status()
        with ThreadPoolExecutor() as threads:
            list(threads.map(self.read, ("groups", "regions")))

    def accept(self, rows: list[Any], **more: object) -> Any:
        return self.write("decisions", decisions=[decision(rows.pop(), "accept")], **more)


def steps(reviewer: Reviewer) -> Iterator[tuple[str, Callable[[], object]]]:
    yield "home", reviewer.open_home
    for name, group in _LISTS.items():
        yield f"list_{name}", partial(reviewer.read, "list", **group)
    yield "size_of_a_list", partial(reviewer.read, "group", **_LISTS["questions"])
    yield "latest_decisions", partial(reviewer.read, "latest")
    for name, text in {
        "name": "c4ca4238",
        "common_word": "cafe",
        "phone": "+49 69 1000777",
        "id": "n77",
    }.items():
        yield f"search_{name}", partial(reviewer.read, "find", text=text)
    for name in ("questions", "creates", "deletes"):
        rows = as_seen(reviewer.read("list", **_LISTS[name]))
        yield (
            f"map_of_{name}",
            partial(reviewer.read, "surroundings", **{f"{rows[0]['table']}s": rows[0]["id"]}),
        )
        yield f"decide_{name}", partial(reviewer.accept, rows)
    sample = reviewer.write("draw", **_LISTS["questions"], accept=True)

    def answer() -> None:
        shown = as_seen(reviewer.read("rows", candidates=sample["shown_id"]))
        sample.update(reviewer.accept(shown, sample=sample["id"])["sample"])

    yield "decide_in_a_sample", answer


def _cpu_seconds(*parents: psutil.Process) -> float:
    total = 0.0
    for process in [each for parent in parents for each in (parent, *parent.children())]:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def measure(folder: Path, regions: int, rows: int, is_late: bool) -> dict[str, Any]:
    config = folder / "osmleads.toml"
    sections = [f'[regions.r{n}]\ncountries = ["DE"]\nprofiles = ["luxeillum"]\n' for n in range(regions)]
    config.write_text("\n".join([SETTINGS, *sections]))
    workspace = Workspace(config)
    try:
        seed(workspace, rows)
        if is_late:
            decide_most(workspace)
        with workspace.connect() as connection:
            result = {
                "regions": regions,
                "open_rows": scalar(connection, "select count(*) from ledger.open_row"),
            }
            postgres = psutil.Process(psutil.Process(connection.info.backend_pid).ppid())
        with served(config, "--by", "benchmark") as (url, server):
            peak = 0
            for name, step in steps(Reviewer(url)):
                times = []
                for _ in range(RUNS):
                    began, cpu = time.perf_counter(), _cpu_seconds(server, postgres)
                    step()
                    times.append((time.perf_counter() - began, _cpu_seconds(server, postgres) - cpu))
                    peak = max(peak, server.memory_info().rss)
                seconds, cpu = (round(statistics.median(each), 2) for each in zip(*times, strict=True))
                result[name] = {"seconds": seconds, "cpu_seconds": cpu}
        return result | {"server_mb": round(peak / 1e6), "load_average": round(os.getloadavg()[0], 1)}
    finally:
        EmbeddedServer(workspace.settings.sidecar.dir).stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--regions", type=int, default=100)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--dir", type=Path)
    parser.add_argument("--late", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.dir or Path(scratch)
        folder.mkdir(exist_ok=True)
        print(json.dumps(measure(folder, options.regions, options.rows, options.late), indent=2))


if __name__ == "__main__":
    main()
