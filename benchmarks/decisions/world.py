"""Where every history starts: three months in, with questions open, answers given and rejections standing."""

import contextlib
import copy
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import psycopg
from psycopg.types.json import Jsonb

from benchmarks.decisions import town
from benchmarks.decisions.model import Model
from benchmarks.decisions.office import REGIONS, Item, Office
from osmleads.sandbox import Sandbox
from osmleads_core.sidecar.server import EmbeddedServer
from tests.support.writing import Stage, cafe

DAYS_AGO = 30
_TABLES = ("{leads}", "nc_audit_v2")
_SEQUENCE = "pg_get_serial_sequence('{leads}', 'id')"
# A sample's order follows from its rows' leads, so each run needs the same numbers.
_FIRST_LEAD = 5_000_000

_ANSWERS = {
    town.RENAMED[0]: "accept",
    town.RENAMED[1]: "replaced",
    town.REDRAWN[0]: "accept",
    town.REDRAWN[1]: "reject",
    town.DOUBLED[0]: "reject",
    town.RESEMBLED[0]: "accept",
    town.RESEMBLED[1]: "reject",
}
_REJECTED = (town.GONE[0], town.CHANGED[0], town.NEW[0], town.TWINS[0])


class World:
    """Both regions have a plan, with mostly the same actions. Each history starts from a copy."""

    def __init__(self, sandbox: Sandbox, server: EmbeddedServer, folder: Path) -> None:
        self.sandbox, self.server, self.folder = sandbox, server, folder
        self._administer("drop database if exists decisions", "create database decisions")
        with contextlib.closing(self._stage()) as stage:
            for table in (*_TABLES, sandbox.downstream_relation, "nc_comments"):
                stage.noco_sql(f"delete from {table}")
            stage.noco_sql(f"select setval({_SEQUENCE}, %s)", _FIRST_LEAD)
            self.start = Office(stage, town.Town(), Model(), Counter())
            _live_three_months(self.start)
            query = "select coalesce(jsonb_agg(saved), '[]') as rows from {} as saved"
            self.rows = {table: stage.noco_sql(query.format(table))[0]["rows"] for table in _TABLES}
        self._administer("create database decisions_start template decisions")

    def copy(self, tally: Counter[str]) -> Office:
        # Under one name, since dbt parses the project again for each.
        self._administer(
            "drop database decisions (force)", "create database decisions template decisions_start"
        )
        stage = self._stage()
        stage.noco_sql("set session_replication_role = replica")
        for table, rows in self.rows.items():
            stage.noco_sql(f"delete from {table}")
            stage.noco_sql(
                f"insert into {table} select * from jsonb_populate_recordset(null::{table}, %s)", Jsonb(rows)
            )
        stage.noco_sql(f"select setval({_SEQUENCE}, %s)", _FIRST_LEAD + 1000)
        return Office(stage, *copy.deepcopy((self.start.town, self.start.model)), tally, self.start.step)

    def _stage(self) -> Stage:
        stage = Stage(self.sandbox, self.server.dsn("decisions"), self.folder)
        stage.configure(sampling={"tolerance": 0.2})
        return stage

    def _administer(self, *statements: str) -> None:
        with psycopg.connect(self.server.dsn("postgres"), autocommit=True) as connection:
            for statement in statements:
                connection.execute(statement)


@contextlib.contextmanager
def world_in(sandbox: Sandbox, server: EmbeddedServer, folder: Path) -> Iterator[World]:
    """Afterwards the sandbox numbers its leads as before."""
    sequence = _SEQUENCE.format(leads=sandbox.noco_relation)
    with psycopg.connect(sandbox.noco_admin_dsn, autocommit=True) as connection:
        [(next_lead,)] = connection.execute(f"select nextval({sequence})")
        try:
            yield World(sandbox, server, folder)
        finally:
            connection.execute(f"delete from {sandbox.noco_relation}")
            connection.execute(f"select setval({sequence}, %s)", [next_lead])


def _live_three_months(office: Office) -> None:
    stage = office.stage
    for region in REGIONS:
        stage.load([cafe(number) for number in town.KNOWN], 200, region)
    office.approve_kind("Ann", stage.plan(), "create")
    office.apply()
    for number in town.RESEMBLED:
        stage.scraper.create(town.resembling_row(number))

    for region in REGIONS:
        for days_ago in (100, DAYS_AGO + 5):
            stage.load(office.town.objects(), days_ago, region)
    stage.plan()
    _decide(office, office.waiting(), dict.fromkeys(town.RETURNED, "accept"))
    _decide(office, office.waiting(), dict.fromkeys(_REJECTED, "reject"))
    office.apply()
    _decide(office, office.open_candidates(), _ANSWERS)

    office.town.back = set(town.RETURNED)
    for business in _REJECTED[1:]:
        office.town.redraw(business)
    for region in REGIONS:
        stage.load(office.town.objects(), DAYS_AGO, region)
    stage.plan()
    _decide(office, office.open_candidates(), {town.RETURNED[0]: "accept", town.CHANGED[0]: "accept"})
    # The other region's plan inherits these approvals.
    _decide(office, office.waiting(), {town.GONE[1]: "accept", town.CHANGED[1]: "accept"})
    stage.plan(REGIONS[1])


def _decide(office: Office, items: list[Item], words: dict[int, str]) -> None:
    by_business = {item.subject.business: item for item in items}
    for business, word in words.items():
        if business not in by_business or not office.decide("Ann", by_business[business], word):
            raise AssertionError(f"The starting world has nothing of business {business} to {word}")
