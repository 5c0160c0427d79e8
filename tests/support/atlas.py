"""Regions, extracts and the source half of a plan, without any lead.

dbt builds the models once. Each story then runs the SQL that dbt compiled, in a fraction of a second.
"""

import csv
import itertools
import json
import math
import os
import subprocess
import sys
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import pytest

from tests.support._project import copy_project

# Matching proposes the remaps; here a story names them.
STUBS = {
    "answered_doubts": "select osm_id as noco_record_id, 'remap' as kind, true as holds_lead from public.open_remaps",
    "lead_mappings": "select osm_id as noco_record_id, * from public.open_remaps",
}
SETTINGS = """
[sidecar]
dsn_file = "dsn"

[noco]
url = "http://127.0.0.1:9"
table_id = "unused"
schema = "public"
table = "unused"
"""
# West, south, east, north. The regions overlap from 7.4 to 7.6 degrees east.
BOXES = {"west": (7.0, 43.0, 7.6, 44.0), "east": (7.4, 43.0, 8.0, 44.0)}
METRES_A_DEGREE = 6371008.8 * math.pi / 180


@dataclass
class Compiled:
    dsn: str
    models: dict[str, str]
    data_tests: dict[str, str]


class Atlas:
    def __init__(self, compiled, dsn, folder):
        from osmleads_core.sidecar.connection import connect

        self.compiled, self.dsn, self.folder = compiled, dsn, folder
        self.config = folder / "osmleads.toml"
        self.connection = connect(dsn)
        self.numbers = itertools.count(1)
        (folder / "dsn").write_text(dsn)
        self.sql("set search_path = ops_shared")
        self.sql("create table public.open_remaps (osm_type text, osm_id bigint)")
        self.configure()

    def configure(self, profiles=("luxeillum", "saas_redesign"), countries=("MC",), more="", regions=BOXES):
        from osmleads.config.workspace import Workspace

        region = f"countries = {json.dumps(countries)}\nprofiles = {json.dumps(profiles)}\n"
        self.config.write_text(SETTINGS + "".join(f"[regions.{name}]\n{region}" for name in regions) + more)
        self.workspace = Workspace(self.config)
        self.workspace.connect().close()

    def edit_seed(self, name, edit):
        """`edit` gets the seed's rows as dicts and returns the new ones."""
        from osmleads.config.workspace import Workspace
        from osmleads.profiles.catalog import read_seed

        rows = read_seed(self.workspace.rules.folder, name)
        (self.folder / "seeds").mkdir(exist_ok=True)
        with (self.folder / "seeds" / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(edit(rows))
        self.workspace = Workspace(self.config)

    @staticmethod
    def thing(ref, /, lon=7.2, lat=43.5, north_m=0, version=1, **tags):
        from osmleads.demo.extracts import OsmObject
        from osmleads.regions.decisions import parse_objects

        [(osm_type, osm_id)] = parse_objects([ref])
        return OsmObject(osm_type, osm_id, tags, lat + north_m / METRES_A_DEGREE, lon, version)

    @classmethod
    def cafe(cls, ref, /, **details):
        return cls.thing(ref, **{"amenity": "cafe", "name": f"Cafe {ref}"} | details)

    def load(self, time, *objects, region="west", box=None, boundary="polygon", holes=(), filler=1000):
        """`boundary` is polygon, header or None. With much less `filler` the snapshot is partial."""
        from osmleads.demo.extracts import write_extract, write_poly
        from osmleads.jobs.loading_osm import load_osm

        box, stem = box or BOXES[region], self.folder / f"extract{next(self.numbers)}"
        file = write_extract(f"{stem}.osm.pbf", objects, time, box if boundary else None, filler)
        poly = write_poly(f"{stem}.poly", [_ring(box)], map(_ring, holes)) if boundary == "polygon" else None
        return load_osm(self.workspace, region, file=file, poly=poly)

    def load_broken(self, region="west"):
        (file := self.folder / "broken.osm.pbf").write_text("<html>Bad Gateway</html>")
        assert self.run("load", "osm", region, "--file", file)["exit_code"] == 1

    def delete_in_planet(self, time, *refs):
        things = "".join(
            f'<{thing.type} id="{thing.id}" version="9" timestamp="{time}T00:00:00Z"/>'
            for thing in map(self.thing, refs)
        )
        file = self.folder / f"change{next(self.numbers)}.osc"
        file.write_text(f'<osmChange version="0.6"><delete>{things}</delete></osmChange>')
        assert self.run("load", "changes", file, "--planet")["exit_code"] == 0

    def watch(self, *refs):
        """As a lead that names these objects does."""
        for thing in map(self.thing, refs):
            self.sql(
                "insert into raw.osm_watch values (%s, %s, nextval('raw.osm_watch_seq'))",
                thing.type,
                thing.id,
            )

    def plan(self, region="west"):
        from osmleads.planning.record_source import check_source, record_source

        check_source(self.workspace, self.connection, region)
        self._load_profile_seeds()
        self.build(region)
        with self.connection.transaction():
            record_source(self.connection, region)

    def build(self, region):
        self.sql(f"drop schema if exists ops_r_{region} cascade; create schema ops_r_{region}")
        for statements in self.compiled.models.values():
            self.sql(statements.replace("any_region", region))
        for name, query in self.compiled.data_tests.items():
            assert self.sql(query.replace("any_region", region)) == [], name

    def presence(self, ref, region="west"):
        [row] = self._rows("ledger.osm_source_presence", ref, "region_id = %s", region)
        return row

    def standing(self, ref, region="west"):
        """The state, the missing count and the holds."""
        row = self.presence(ref, region)
        holds = row["extract_metadata_json"].get("holds", [])
        return (row["source_presence_state"], row["consecutive_missing_snapshots"], *holds)

    def eligibility(self, ref, profile="luxeillum", version=None):
        """The state, the reason and any deciding rule, under the shipped version unless another is named."""
        version = version or {"saas_redesign": "2"}.get(profile, "1")
        condition = "(region_id, profile_id, profile_version) = ('west', %s, %s)"
        [row] = self._rows("ledger.osm_profile_eligibility", ref, condition, profile, version)
        evidence = row["rule_evidence_json"]
        return (row["eligibility_state"], evidence["reason"], *filter(None, [evidence.get("rule")]))

    def built(self, model, ref, region="west"):
        return next(iter(self._rows(f"ops_r_{region}.{model}", ref, "true")), None)

    def run(self, *arguments):
        return {"exit_code": 0} | json.loads(self.printed(*arguments, "--json"))

    def printed(self, *arguments):
        from osmleads.cli import main

        with redirect_stdout(StringIO()) as output:
            main(["--config", str(self.config), *map(str, arguments)])
        return output.getvalue()

    def sql(self, statement, *values):
        cursor = self.connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else None

    def _rows(self, table, ref, condition, *values):
        thing = self.thing(ref)
        query = f"select * from {table} where (osm_type, osm_id) = (%s, %s) and {condition}"
        return self.sql(query, thing.type, thing.id, *values)

    def _load_profile_seeds(self):
        from osmleads.profiles.catalog import PROFILE_SEEDS, seed_path

        for name in PROFILE_SEEDS:
            self.sql(f"delete from {name}")
            with self.connection.cursor().copy(f"copy {name} from stdin (format csv, header)") as copy:
                copy.write(seed_path(self.workspace.rules.folder, name).read_bytes())


def _ring(box):
    west, south, east, north = box
    return [(west, south), (east, south), (east, north), (west, north)]


@pytest.fixture(scope="session")
def compiled_source(postgres, tmp_path_factory):
    from osmleads.dbt.runner import dbt_variables
    from osmleads_core.sidecar.connection import connect
    from osmleads_core.sidecar.migrate import migrate

    # Turkish sorts and folds case unlike the sidecar's own locale, and no result may depend on that.
    project, dsn = tmp_path_factory.mktemp("source-models"), postgres.create_database(locale="tr-TR")
    copy_project(project, STUBS)
    with connect(dsn) as connection:
        migrate(connection, dsn)
        connection.execute("create table public.open_remaps (osm_type text, osm_id bigint)")
        select = ["--select", "+source_presence", "+wanted_objects", "+business_categories"]
        select += [
            "+object_payloads",
            "--exclude-resource-type",
            "unit_test",
            "--indirect-selection",
            "buildable",
        ]
        done = subprocess.run(
            [Path(sys.executable).with_name("dbt"), "build", *select, "--vars", "{region: any_region}"],
            cwd=project,
            env=os.environ | dbt_variables(dsn, "ops", 1),
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout[-5000:] + done.stderr
        connection.execute("drop table public.open_remaps")
        # dbt names the database in every reference, and each story has a copy under another name.
        database = f'"{connection.info.dbname}".'
        functions = (
            "select pg_get_functiondef(oid) from pg_proc where pronamespace = 'ops_shared'::regnamespace"
        )
        for row in connection.execute(functions).fetchall():
            connection.execute(row["pg_get_functiondef"].replace(database, ""))
    return _read_compiled(dsn, project / "target", database)


def _read_compiled(dsn, target, database):
    nodes = json.loads((target / "manifest.json").read_text())["nodes"]
    compiled = Compiled(dsn, {}, {})
    for result in json.loads((target / "run_results.json").read_text())["results"]:
        node = nodes.get(result["unique_id"], {})
        query = node.get("compiled_code", "").replace(database, "")
        if node.get("resource_type") == "model" and "staging" not in node["fqn"]:
            name = f"{node['schema']}.{node['name']}"
            hooks = "".join(
                f"{hook['sql']};" for hook in node["config"]["pre-hook"] if "{{" not in hook["sql"]
            )
            # A story may edit a seed, so the caches are made anew too.
            compiled.models[node["name"]] = (
                f"create view {name} as {query}"
                if node["config"]["materialized"] == "view"
                else f"{hooks} drop table if exists {name} cascade;"
                f"create unlogged table {name} as ({query}\n); analyze {name}"
            )
        elif node.get("original_file_path", "").startswith("tests/dbt/"):
            compiled.data_tests[node["name"]] = query
    return compiled


@pytest.fixture(scope="session")
def new_atlas(postgres, compiled_source, tmp_path_factory):
    @contextmanager
    def new():
        dsn = postgres.create_database(template=compiled_source.dsn)
        atlas = Atlas(compiled_source, dsn, tmp_path_factory.mktemp("atlas"))
        yield atlas
        atlas.connection.close()
        postgres.drop_database(dsn)

    return new


@pytest.fixture
def atlas(new_atlas):
    with new_atlas() as atlas:
        yield atlas
