"""One installation of osmleads on a world: a sidecar database, a settings file and the command line."""

import json
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
import tomlkit

from benchmarks.scale.measuring import Measured, measure
from benchmarks.scale.world import WORKFLOW_USER, LeadTable, World
from osmleads.sandbox import Sandbox
from osmleads.sandbox.settings_file import READ_DSN_FILE, TOKEN_FILE
from osmleads_core.sidecar.connection import Connection, connect, scalar

REGION = "land"
# With the files of sorts and joins, and without the write-ahead log.
_BYTES = "select pg_database_size(current_database()) + coalesce(sum(size), 0) from pg_ls_tmpdir()"


def servers_of(sandbox: Sandbox) -> list[psutil.Process]:
    """Both PostgreSQL servers, and NocoDB while it runs."""
    postmasters = [
        psutil.Process(int((server.data / "postmaster.pid").read_text().split()[0]))
        for server in (sandbox.sidecar, sandbox.noco_database)
    ]
    return postmasters + list(filter(None, [sandbox.noco_process._process()]))


class Site:
    """It runs this checkout's code under `rules`, or the code and rules of another `checkout` with a .venv."""

    def __init__(
        self,
        name: str,
        world: World,
        rules: Path | None,
        table: LeadTable | None = None,
        checkout: Path | None = None,
    ) -> None:
        self.world, self.rules, self.table, self.checkout = world, rules, table or world.table, checkout
        self.database = f"bench_{name}"
        self.dsn = world.sandbox.sidecar.dsn(self.database)
        self.config = world.folder / f"{name}.toml"
        self.config.with_suffix(".dsn").write_text(self.dsn)
        self.config.write_text(tomlkit.dumps(self._settings()))

    def configure(self, **sections: Any) -> None:
        self.config.write_text(tomlkit.dumps(tomlkit.loads(self.config.read_text()).unwrap() | sections))

    def exists(self) -> bool:
        with self._server() as server:
            return bool(
                scalar(server, "select count(*) from pg_database where datname = %s", [self.database])
            )

    def create(self, copy_of: "Site | None" = None) -> "Site":
        self.drop()
        template = copy_of.database if copy_of else "template0"
        with self._server() as server:
            server.execute(f"create database {self.database} template {template} strategy file_copy")
        return self

    def drop(self) -> None:
        with self._server() as server:
            server.execute(f"drop database if exists {self.database} (force)")

    def connect(self) -> Connection:
        return connect(self.dsn)

    def gigabytes(self) -> float:
        with self.connect() as connection:
            return round(float(scalar(connection, _BYTES)) / 1e9, 4)

    @contextmanager
    def watching_disk(self, others: Callable[[], float] = lambda: 0) -> Iterator[list[float]]:
        """The sidecar's gigabytes and any others, once a second while the block runs."""
        sizes, has_ended = [self.gigabytes()], threading.Event()

        def watch() -> None:
            while not has_ended.wait(1):
                sizes.append(self.gigabytes() + others())

        with ThreadPoolExecutor(1) as pool:
            watcher = pool.submit(watch)
            try:
                yield sizes
            finally:
                has_ended.set()
            watcher.result()

    def measure(self, *command: str | Path) -> Measured:
        return measure(command, servers_of(self.world.sandbox))

    def python(self, *arguments: str | Path) -> Measured:
        program = self.checkout / ".venv/bin/python" if self.checkout else sys.executable
        return measure([program, *arguments], servers_of(self.world.sandbox), folder=self.checkout)

    def run(self, *arguments: str | Path) -> tuple[Measured, dict[str, Any]]:
        measured = self.python("-m", "osmleads", "--config", self.config, *arguments, "--json")
        return measured, json.loads(measured.stdout)

    def load_month(self, month: int) -> None:
        self.run("load", "noco")
        self.run("load", "osm", REGION, "--file", self.world.extract(month))

    def _server(self) -> Connection:
        return connect(self.world.sandbox.sidecar.dsn("postgres"))

    def _settings(self) -> dict[str, Any]:
        sandbox = self.world.sandbox
        keys = {f"{key}_column": key for key in ("source_id", "domain", "email", "website")}
        downstream = {"name": "saas_leads", "schema": self.world.schema, "table": "saas_leads"}
        return ({"dbt_project": str(self.rules)} if self.rules else {}) | {
            "sidecar": {"dsn_file": str(self.config.with_suffix(".dsn"))},
            "noco": {
                "url": sandbox.noco_url,
                "table_id": self.table.table_id,
                "schema": self.table.schema,
                "table": self.table.name,
                "token_file": str(sandbox.dir / TOKEN_FILE),
                "read_dsn_file": str(sandbox.dir / READ_DSN_FILE),
            },
            "users": {"scrapers": [sandbox.scraper_email], "workflows": [WORKFLOW_USER]},
            "downstream": [downstream | keys | {"campaign_column": "imported"}],
            "regions": {REGION: {"countries": ["DE"], "profiles": ["luxeillum", "saas_redesign"]}},
            # The bare calls that `apply` is compared with have no rate limit either.
            "writer": {"requests_per_second": 1000.0},
        }
