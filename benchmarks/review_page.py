"""Times `review`, the page in Chromium, and `approve --file`, on a generated plan.

python -m benchmarks.review_page [--actions 100000]
"""

import argparse
import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, CDPSession, Page, Playwright, sync_playwright

from osmleads.config.workspace import Workspace
from osmleads.dbt.shared_build import ensure_shared
from osmleads.planning.freezing import freeze_plan
from osmleads.review.saved_sheets import MAX_ROWS
from osmleads_core.sidecar.server import EmbeddedServer

OPENINGS = 5
_QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")
SETTINGS = '[noco]\nurl = "https://noco.example"\ntable_id = "m1"\nschema = "p1"\ntable = "leads"\n'

# 2% deletes, 28% refreshes and 70% creates, each with every field that the page shows.
ACTIONS = """
    select
        kind, case when kind <> 'create' then n end as noco_record_id, 'node' as osm_type,
        9000000000 + n as osm_id,
        case kind when 'create' then '{}' when 'delete' then record else record - unchanged end
            as values_before,
        case kind
            when 'create' then record
            when 'delete' then '{}'
            else jsonb_build_object('phone', '+49 ' || n, 'website', n || '.test', 'name', word) - unchanged
        end as values_after,
        array['generated'] as reasons,
        jsonb_build_object(
            'name', record -> 'name', 'profile', case kind when 'create' then 'luxeillum' end,
            'payload', jsonb_build_object('lat', 51 + sin(n * 7.1) * 3, 'lon', 10 + cos(n) * 4),
            'record', case when kind <> 'create' then record end
        ) as evidence_json,
        md5(n::text) as fingerprint, null::bigint as undoes_action_id
    from generate_series(%(first)s::integer, %(last)s::integer) as n
    cross join left(md5(n::text), 12) as word
    cross join lateral (
        select
            case when mod(n, 100) < 2 then 'delete' when mod(n, 100) < 30 then 'refresh' else 'create' end
                as kind,
            array['category', 'subcategory', 'address', 'city', 'postcode', 'email']
                || (array['name', 'phone', 'website'])[1:mod(n, 3)] as unchanged,
            jsonb_build_object(
                'name', 'Café ' || word, 'category', 'trade ' || mod(n, 41), 'subcategory', 'regional',
                'address', mod(n, 200) || ' ' || word || 'straße, Musterstadt, ' || 10000 + mod(n, 89999),
                'city', 'Musterstadt', 'postcode', (10000 + mod(n, 89999))::text,
                'phone', '+49 69 ' || 1000000 + n, 'email', 'info@' || word || '.example',
                'website', 'https://www.' || word || '.example/'
            ) as record
    ) as made
"""


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def launch_chromium(playwright: Playwright) -> Browser:
    flags = [f"--disable-{feature}" for feature in _QUIET]
    return playwright.chromium.launch(executable_path=chromium_path(), args=["--no-first-run", *flags])


def run_command(config: Path, *arguments: object, exit_code: int = 0) -> dict[str, float]:
    command = [sys.executable, "-m", "osmleads", "--config", str(config), *map(str, arguments)]
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != exit_code:
        raise SystemExit(f"{' '.join(command)} did not end with {exit_code}.")
    return {
        "seconds": round(time.perf_counter() - began, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mb": round(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)),
    }


def time_page(page_file: Path) -> dict[str, float]:
    """Medians. Opening lasts until the first frame after the page is ready; CPU is its renderer's."""
    drawn = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
    steps: dict[str, Callable[[Page], object]] = {
        "open": lambda page: (page.goto(page_file.as_uri()), page.wait_for_selector(".ready")),
        "open_creates": lambda page: page.keyboard.press("4"),
        "next_row": lambda page: page.keyboard.press("j"),
        "first_search": lambda page: page.fill("#search", "cafe ab"),
    }
    seconds: dict[str, list[float]] = {}
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        for _ in range(OPENINGS):
            with browser.new_context() as context:
                page = context.new_page()
                page.set_default_timeout(0)
                tools = context.new_cdp_session(page)
                tools.send("Performance.enable", {"timeDomain": "threadTicks"})
                for step, act in steps.items():
                    began, cpu = time.perf_counter(), _cpu_seconds(tools)
                    act(page)
                    page.evaluate(drawn)
                    seconds.setdefault(f"{step}_seconds", []).append(time.perf_counter() - began)
                    seconds.setdefault(f"{step}_cpu_seconds", []).append(_cpu_seconds(tools) - cpu)
    medians = {name: round(statistics.median(values), 2) for name, values in seconds.items()}
    return {"mb": round(page_file.stat().st_size / 1e6, 1)} | medians


def _cpu_seconds(tools: CDPSession) -> float:
    metrics = tools.send("Performance.getMetrics")["metrics"]
    return float(next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime"))


def approve_all(source: Path, target: Path) -> None:
    with source.open(encoding="utf-8-sig", newline="") as read, target.open("w", encoding="utf-8") as written:
        rows, writer = csv.reader(read), csv.writer(written, lineterminator="\n")
        writer.writerow(next(rows))
        writer.writerows([key, "yes", *rest] for key, _, *rest in rows)


def measure(folder: Path, actions: int) -> dict[str, Any]:
    config, decided = folder / "osmleads.toml", folder / "decided.csv"
    config.write_text(SETTINGS)
    workspace = Workspace(config)
    try:
        with workspace.connect() as connection:
            ensure_shared(workspace, connection)
        with workspace.connect() as connection, connection.transaction():
            plan_id = freeze_plan(
                connection,
                workspace,
                region="generated",
                kind="sync",
                actions_query=ACTIONS,
                params={"first": 1, "last": actions},
            )["plan_id"]
        result: dict[str, Any] = {"actions": actions, "cores": os.cpu_count()}
        result["review"] = run_command(config, "review", plan_id, "--out", folder)
        result["page"] = time_page(folder / "report.html") | {"load_average": round(os.getloadavg()[0], 1)}
        approve_all(folder / "actions.csv", decided)
        approve = ("approve", plan_id, "--by", "benchmark", "--file", decided)
        result["approve_file"] = run_command(config, *approve)
        with decided.open("a") as file:
            file.writelines(f"{'x' * 400}\n" for _ in range(MAX_ROWS))
        result["refusing_too_many_rows"] = run_command(config, *approve, exit_code=3)
        return result
    finally:
        EmbeddedServer(workspace.settings.sidecar.dir).stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=100_000)
    actions = parser.parse_args().actions
    if chromium_path() is None:
        raise SystemExit("There is no chromium on PATH; install it.")
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(measure(Path(folder), actions), indent=2))


if __name__ == "__main__":
    main()
