"""A town whose months go through the real loaders and the real `plan`, so that a test can read like a story.

A plan takes seconds, so a module tells one story with many businesses, and its tests look at one each.
Objects are named "n1", "w2" and "r3".
"""

import functools
import io
import itertools
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace

import psycopg
import pytest
import tomlkit
from psycopg.conninfo import conninfo_to_dict

from osmleads.cli import main
from osmleads.config.workspace import Workspace
from osmleads.dbt import runner
from osmleads.dbt.rules import prepare_rules, shipped_project
from osmleads.dbt.shared_build import ensure_shared
from osmleads.demo.extracts import OsmObject, write_extract
from osmleads.demo.old_scraper import scraped_record
from osmleads.jobs.loading_leads import load_noco
from osmleads.jobs.loading_osm import load_osm
from osmleads.planning import plan
from osmleads_core.sidecar.server import ANALYST
from tests.support.lead_table import LeadTable

BOX = (7.0, 43.0, 8.0, 44.0)
TYPES = {"n": "node", "w": "way", "r": "relation"}
METRE = 1 / 111_195


@functools.cache
def _rules_at_start():
    """A copy, so that editing a model while the tests run does not change the rules under them."""
    return prepare_rules(None, shipped_project() / "seeds").folder


def identity(name):
    return TYPES[name[0]], int(name[1:])


def _named(rows, type_column="osm_type", id_column="osm_id"):
    return [row | {"object": row[type_column] and f"{row[type_column][0]}{row[id_column]}"} for row in rows]


@dataclass
class Ran:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


class Plan:
    """What a plan decided, copied at once: its models are dropped as it ends."""

    def __init__(self, town, summary):
        self.summary, self.id = summary, summary["plan_id"]
        schema = f"ops_r_{summary['region'].replace('-', '_')}"

        def rows(model):
            return _named(town.sql(f"select * from {schema}.{model}"))

        frozen = town.sql("select * from ledger.action where plan_id = %s order by id", [self.id])
        self.actions = _named(frozen) if self.id else rows("actions")
        self.held = rows("held_actions")
        self.mappings = {row["noco_record_id"]: row for row in rows("lead_mappings")}
        self.candidates = rows("candidates")
        self.assessments = {row["noco_record_id"]: row for row in rows("lead_assessments")}
        self.presence = {row["object"]: row for row in rows("source_presence")}
        self.protections = {
            row["noco_record_id"]: row["reasons"]
            for row in town.sql(f"select * from {schema}.lead_protections")
        }

    def actions_for(self, subject):
        """`subject` is a lead's id or an object's name."""
        return _about(self.actions, subject)

    def kinds_for(self, subject):
        return [action["kind"] for action in self.actions_for(subject)]

    def holds_for(self, subject):
        return [hold for row in _about(self.held, subject) for hold in row["holds"]]

    def candidates_for(self, subject):
        return _about(self.candidates, subject)

    def object_of(self, lead):
        return self.mappings[lead]["object"] if lead in self.mappings else None

    def changes_for(self, lead):
        """A refresh's real changes, without what rides along."""
        return {
            field: action["values_after"][field]
            for action in self.actions_for(lead)
            for field in action["evidence_json"].get("changed_fields", [])
        }


def _about(rows, subject):
    return [row for row in rows if subject in (row["noco_record_id"], row["object"])]


class Town:
    """`table` is a LeadTable, or the `noco` fixture for a town that applies its plans."""

    def __init__(self, folder, sidecar_dsn, table, base_settings):
        self.folder, self.sidecar_dsn, self.table = folder, sidecar_dsn, table
        self.config = folder / "osmleads.toml"
        self.objects = {}
        self._places = itertools.count()
        self._files = itertools.count()
        (folder / "sidecar-dsn").write_text(sidecar_dsn)
        self.settings = (
            {"dbt_project": str(_rules_at_start())}
            | base_settings
            | {
                "sidecar": {"dsn_file": str(folder / "sidecar-dsn")},
                "regions": {"town": {"countries": ["MC"], "profiles": ["luxeillum"]}},
                "safety": {"max_snapshot_age_days": 36500},
            }
        )
        self.configure()

    def configure(self, **sections):
        """Merges into the named sections; None removes one."""
        for name, values in sections.items():
            merged = {**self.settings.get(name, {}), **values} if isinstance(values, dict) else values
            self.settings[name] = merged
        self.settings = {name: values for name, values in self.settings.items() if values is not None}
        self.config.write_text(tomlkit.dumps(self.settings))

    @property
    def workspace(self):
        return Workspace(self.config)

    def add(self, name_of_object, tags=None, /, near=None, metres=10, **more_tags):
        """A café unless tags say otherwise, 1 km from all others or `metres` north of `near`. `__` is a colon."""
        tags = {**(tags or {}), **{key.replace("__", ":"): value for key, value in more_tags.items()}}
        if not {"amenity", "shop", "tourism", "office", "craft", "leisure", "building"} & set(tags):
            tags["amenity"] = "cafe"
        if near:
            lat, lon = self.objects[near].lat + metres * METRE, self.objects[near].lon
        else:
            row, column = divmod(next(self._places), 60)
            lat, lon = 43.05 + row * 0.02, 7.05 + column * 0.015
        tags = {key: value for key, value in tags.items() if value is not None}
        self.objects[name_of_object] = OsmObject(
            *identity(name_of_object), tags, round(lat, 7), round(lon, 7)
        )
        return name_of_object

    def retag(self, name_of_object, /, **changes):
        """None removes a tag."""
        old = self.objects[name_of_object]
        tags = {**old.tags, **{key.replace("__", ":"): value for key, value in changes.items()}}
        tags = {key: value for key, value in tags.items() if value is not None}
        self.objects[name_of_object] = replace(old, tags=tags, version=old.version + 1)

    def remove(self, *names):
        for name in names:
            del self.objects[name]

    def lead(self, **fields):
        if isinstance(self.table, LeadTable):
            return self.table.insert(fields)
        return self.table.scraper.create(**fields)

    def scraped_lead(self, name_of_object, /, **fields):
        """A row as the old scraper made it from the object, with `fields` laid over it."""
        return self.lead(**scraped_record(self.objects[name_of_object], "MC", "Monaco") | fields)

    def load(self, date, region="town", objects=None, **options):
        path = self.folder / f"{region}-{next(self._files)}.osm.pbf"
        write_extract(path, self.objects.values() if objects is None else objects, date, BOX, filler=3000)
        return load_osm(self.workspace, region, file=path, **options)

    def snapshot(self):
        return load_noco(self.workspace)

    def plan(self, region="town", **options):
        plans = []
        plan(self.workspace, region, on_build=lambda _, summary: plans.append(Plan(self, summary)), **options)
        return plans[0]

    def build(self, region="town"):
        """Builds the region's models and leaves them in ops_r_<region>, which a plan does not."""
        runner.dbt_build(self.workspace, ["tag:regional"], {"region": region})

    def month(self, date, region="town"):
        self.snapshot()
        self.load(date, region)
        return self.plan(region)

    def run(self, *arguments):
        """A command, in this process."""
        with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
            exit_code = main(["--config", str(self.config), *map(str, arguments)])
        return Ran(exit_code, stdout.getvalue(), stderr.getvalue())

    def must(self, *arguments):
        ran = self.run(*arguments, "--json")
        assert ran.exit_code == 0, ran
        return ran.json

    def approve(self, plan_id, *kinds):
        kinds = kinds or ("create", "refresh", "delete", "restore")
        return self.must("approve", plan_id, "--by", "tester", "--kind", *kinds)

    def apply(self, plan_id, *options):
        """Approves all of the plan and applies it."""
        self.approve(plan_id)
        return self.must("apply", plan_id, *options)

    def candidate_id(self, lead, name_of_object):
        (row,) = self.sql(
            """
            select distinct id from ledger.adoption_candidate join ledger.open_candidate on candidate_id = id
            where noco_record_id = %s and (candidate_osm_type, candidate_osm_id) = (%s, %s) and review_outcome is null
            """,
            [lead, *identity(name_of_object)],
        )
        return row["id"]

    def resolve(self, lead, name_of_object, decision="accept"):
        return self.must(
            "resolve", "--by", "tester", f"--{decision}", self.candidate_id(lead, name_of_object)
        )

    def sql(self, statement, parameters=None):
        with psycopg.connect(
            self.sidecar_dsn, autocommit=True, row_factory=psycopg.rows.dict_row
        ) as connection:
            cursor = connection.execute(statement, parameters)
            return [] if cursor.description is None else cursor.fetchall()


class Towns:
    """Copies each town's sidecar from one that is migrated and has its functions built."""

    def __init__(self, postgres, tmp_path_factory):
        self.postgres, self.folders = postgres, tmp_path_factory
        self.names = {}
        template = self._town(postgres.create_database(), None)
        with template.workspace.connect() as connection:
            ensure_shared(template.workspace, connection)
        template.table.drop()
        self.template = conninfo_to_dict(template.sidecar_dsn)["dbname"]

    def open(self, noco=None):
        # dbt parses the project again for each database name, so names are used again.
        name = next(name for n in itertools.count() if (name := f"town_{n}") not in self.names.values())
        self.postgres._run(
            f"create database {name} template {self.template}",
            f"grant create on database {name} to {ANALYST}",
        )
        town = self._town(self.postgres.dsn(name), noco)
        self.names[town] = name
        return town

    def close(self, town):
        self.postgres.drop_database(self.names.pop(town))
        if isinstance(town.table, LeadTable):
            town.table.drop()

    def _town(self, sidecar_dsn, noco):
        folder = self.folders.mktemp("town")
        table = noco or LeadTable(self.postgres)
        return Town(folder, sidecar_dsn, table, settings_of(table, folder))


def settings_of(table, folder):
    if isinstance(table, LeadTable):
        return tomlkit.loads(table.settings_toml(folder)).unwrap()
    config = table.sandbox.config
    settings = tomlkit.loads(config.read_text()).unwrap()
    for section in (settings["noco"], *settings["downstream"]):
        section.update(
            {key: str(config.parent / path) for key, path in section.items() if key.endswith("_file")}
        )
    return settings | {"writer": {"requests_per_second": 1000}}


@pytest.fixture(scope="session")
def towns(postgres, tmp_path_factory):
    return Towns(postgres, tmp_path_factory)


def _lived_in(towns, noco=None):
    town = towns.open(noco)
    yield town
    towns.close(town)


@pytest.fixture
def town(towns):
    yield from _lived_in(towns)


@pytest.fixture(scope="module")
def story_town(towns):
    yield from _lived_in(towns)


@pytest.fixture
def noco_town(towns, noco):
    yield from _lived_in(towns, noco)


@pytest.fixture(scope="module")
def noco_story_town(towns, sandbox):
    """A module that uses it must not use `noco` or `noco_town`, which empty the same table."""
    from tests.support.sandbox import Noco

    noco = Noco(sandbox)
    noco.empty()
    yield from _lived_in(towns, noco)
