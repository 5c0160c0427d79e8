"""One bare `dbt build` on a small town, unit tests included, serves all of this folder. `make sql` runs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from osmleads.dbt.rules import shipped_project
from osmleads.dbt.runner import dbt_build, dbt_variables
from osmleads_core.sidecar.server import ANALYST
from tests.dbt_project.small_town import live_through_spring


class Analyst:
    """Runs dbt and its tools from a shell, under the prefix dev."""

    def __init__(self, town):
        self.town, self.target = town, town.folder / "target"
        self.dsn = make_conninfo(town.sidecar_dsn, user=ANALYST)
        self.environment = dbt_variables(self.dsn, "dev", threads=2) | {
            "DBT_PROJECT_DIR": str(shipped_project()),
            "DBT_PROFILES_DIR": str(shipped_project()),
            "DBT_TARGET_PATH": str(self.target),
            "DBT_LOG_PATH": str(self.target),
            "DBT_USE_COLORS": "false",
        }

    def run(self, program, *arguments):
        return subprocess.run(
            [Path(sys.executable).with_name(program), *arguments],
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def dbt(self, *arguments):
        ran = self.run("dbt", *arguments, "--vars", "{region: town}")
        assert ran.returncode == 0, ran.stdout[-8000:]
        return Invocation(ran.stdout, self.target)


class Invocation:
    """What dbt printed and wrote, read at once: the next command replaces the files."""

    def __init__(self, output, target):
        self.output = output
        self.manifest = json.loads((target / "manifest.json").read_text())
        self.results = json.loads((target / "run_results.json").read_text())["results"]
        catalog = target / "catalog.json"
        self.catalog = json.loads(catalog.read_text()) if catalog.exists() else None
        self.nodes = self.manifest["nodes"] | self.manifest["functions"]

    def all(self, resource_type):
        return {node["name"]: node for node in self.nodes.values() if node["resource_type"] == resource_type}


@pytest.fixture(scope="session")
def analyst(towns):
    town = towns.open()
    live_through_spring(town)
    yield Analyst(town)
    towns.close(town)


@pytest.fixture(scope="session")
def docs_before_build(analyst):
    return analyst.dbt("docs", "generate", "--select", "country_code")


@pytest.fixture(scope="session")
def build(analyst, docs_before_build):
    built = analyst.dbt("build", "--quiet")
    # Only a clean-up fills this model, and a second bare build would parse the project again.
    model = "out_of_scope_objects"
    cleanup = {"region": "town", "cleanup_profile": "luxeillum", "include_uncovered": "False"}
    dbt_build(analyst.town.workspace, ["tag:regional"], cleanup)
    analyst.town.sql(f"insert into dev_r_town.{model} select * from ops_r_town.{model}")
    return built


@pytest.fixture(scope="session")
def docs(analyst, build):
    return analyst.dbt("docs", "generate")


@pytest.fixture
def sidecar(analyst, build):
    """The analyst's connection. What a test changes is rolled back."""
    with psycopg.connect(analyst.dsn) as connection, connection.transaction(force_rollback=True):
        connection.execute("set local search_path = dev_r_town, dev_shared, dev_reports")
        yield connection
