"""One plan with many creates, refreshes and deletes, before a real NocoDB behind the fault proxy.

Planning is slow and applying is not, so each story approves a few of the plan's actions and applies them.
"""

import itertools
import random
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psycopg
import pytest
import tomlkit
from psycopg.rows import dict_row

from osmleads.config.workspace import Workspace
from osmleads.dbt.rules import prepare_rules
from osmleads.demo.extracts import OsmObject, write_extract
from osmleads.sandbox import Sandbox
from osmleads_core.sidecar.connection import Row
from tests.support.proxy import Fault, FaultProxy, preceded_by

if TYPE_CHECKING:
    from osmleads_writer.result import ApplyResult
    from tests.support.tables import OwnTable

REGION = "stage"
MINE = "+33 6 11 22 33 44"
KINDS = ("create", "refresh", "delete")
QUICK = {"retry_wait_seconds": 0.01, "settle_seconds": 0.05, "requests_per_second": 1000}
_BOX = (1.0, 45.0, 3.0, 47.0)
_STAMPS = ("created_at", "updated_at", "created_by", "updated_by", "nc_order", "nc_row_meta")


def cafe(number: int, *, phone: int = 10, **tags: str) -> OsmObject:
    """Cafés lie 1 km apart, and no two have a name, a site or a phone alike."""
    letters = random.Random(number)
    name = "".join(letters.choice("bdfgklmnprstvz") + letters.choice("aeiou") for _ in range(6)).title()
    known = {
        "amenity": "cafe",
        "name": name,
        "phone": f"+33 1 {phone} {number:06d}",
        "website": f"https://{name.lower()}.fr/",
        "addr:street": f"Rue {name[::-1].title()}",
        "addr:housenumber": "7",
        "addr:city": "Limoges",
    }
    lat, lon = 45.1 + number // 150 * 0.01, 1.1 + number % 150 * 0.012
    return OsmObject("node", number, known | tags, lat, lon, version=phone)


def without_stamps(row: Row) -> Row:
    return {name: value for name, value in row.items() if name not in _STAMPS}


def edit_in_the_window(stage: "Stage", action: Row) -> Fault:
    return preceded_by(lambda: stage.person.update(action["noco_record_id"], phone=MINE))


def _send_downstream(stage: "Stage", **row: str) -> None:
    [(column, value)] = row.items()
    stage.noco_sql(f"insert into {stage.sandbox.downstream_relation} ({column}) values (%s)", value)


WORK = {
    "edited": lambda stage, lead: stage.person.update(lead["id"], city="Elsewhere"),
    "edited by SQL": lambda stage, lead: stage.noco_sql(
        "update {leads} set area = 'x' where id = %s", lead["id"]
    ),
    "enriched": lambda stage, lead: stage.scraper.update(lead["id"], Email_Found=True),
    "commented on": lambda stage, lead: stage.person.comment(lead["id"], "Call on Monday"),
    "sent downstream": lambda stage, lead: _send_downstream(stage, source_id=str(lead["id"])),
    "sent downstream by site": lambda stage, lead: _send_downstream(stage, website=lead["website"]),
    "deleted": lambda stage, lead: stage.person.delete(lead["id"]),
    "trashed": lambda stage, lead: stage.noco_sql(
        "update {leads} set __nc_deleted = true where id = %s", lead["id"]
    ),
}


class Stage:
    def __init__(
        self, sandbox: Sandbox, sidecar_dsn: str, folder: Path, own: "OwnTable | None" = None
    ) -> None:
        """With `own`, a table of the eight columns takes the lead table's place."""
        sandbox, self._own = own.sandbox if own else sandbox, own
        self.sandbox, self.folder, self.config = sandbox, folder, folder / "osmleads.toml"
        self.proxy = FaultProxy(sandbox.noco_url)
        self.person, self.scraper = (
            sandbox.client(sandbox.person_token),
            sandbox.client(sandbox.scraper_token),
        )
        self._leads = psycopg.connect(sandbox.noco_admin_dsn, autocommit=True, row_factory=dict_row)
        (folder / "sidecar-dsn").write_text(sidecar_dsn)
        self._rules = prepare_rules(None, folder / "seeds")
        self.configure()
        self._sidecar = self.workspace.connect()
        self.plan_id = 0

    def close(self) -> None:
        self.proxy.close()
        self._leads.close()
        self._sidecar.close()

    def configure(self, **sections: dict[str, Any]) -> None:
        """The stage's own settings, with these laid over them."""
        settings = tomlkit.parse(self.sandbox.config.read_text()).unwrap()
        read_dsn = str(self.sandbox.dir / settings["noco"]["read_dsn_file"])
        token = str(self.sandbox.dir / settings["noco"]["token_file"])
        settings["noco"] |= {"url": self.proxy.url, "read_dsn_file": read_dsn, "token_file": token}
        settings["downstream"][0]["dsn_file"] = read_dsn
        region = {"countries": ["FR"], "profiles": ["luxeillum"]}
        settings |= {"sidecar": {"dsn_file": "sidecar-dsn"}, "writer": dict(QUICK)}
        settings["regions"] = {REGION: region, "next_door": region}
        for name, values in [*(self._own.settings if self._own else {}).items(), *sections.items()]:
            settings[name] = settings.get(name, {}) | values
        # The cached copy, so that editing a model during a long run does not make its plan stale.
        self.config.write_text(tomlkit.dumps({"dbt_project": str(self._rules.folder)} | settings))
        self.workspace = Workspace(self.config)
        self.workspace.rules = self._rules

    def load(self, objects: Sequence[OsmObject], days_ago: int, region: str = REGION) -> None:
        from osmleads.jobs.loading_osm import load_osm

        as_of = datetime.now(UTC).replace(microsecond=0) - timedelta(days=days_ago)
        path = self.folder / f"{region}-{days_ago}.osm.pbf"
        load_osm(
            self.workspace, region, file=write_extract(path, objects, as_of, _BOX, 20 * len(objects) + 1000)
        )

    def plan(self, region: str = REGION) -> int:
        from osmleads.jobs.loading_leads import load_noco
        from osmleads.planning import plan

        load_noco(self.workspace)
        return int(plan(self.workspace, region)["plan_id"])

    def prepare(self, creates: int, refreshes: int, deletes: int) -> None:
        """Ends with a plan that has these actions, none of them approved."""
        numbers = itertools.count(1)
        gone, changed, new = ([*itertools.islice(numbers, size)] for size in (deletes, refreshes, creates))
        self.load([cafe(number) for number in (*gone, *changed)], days_ago=100)
        self.plan_id = self.plan()
        self.approve("create", refreshes + deletes)
        if (created := self.apply().applied) != refreshes + deletes:
            raise AssertionError(f"The first month created {created} leads of {refreshes + deletes}")
        later = [cafe(number, phone=20, email=f"hello@cafe{number}.fr") for number in changed]
        for days_ago in (50, 1):
            self.load([*later, *map(cafe, new)], days_ago)
        self.plan_id = self.plan()

    def sql(self, statement: str, *parameters: Any) -> list[Row]:
        """On the sidecar."""
        cursor = self._sidecar.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description is not None else []

    def noco_sql(self, statement: str, *parameters: Any) -> list[Row]:
        """On NocoDB's database, where {leads} is the lead table."""
        cursor = self._leads.execute(
            statement.replace("{leads}", self.sandbox.noco_relation), parameters or None
        )
        return cursor.fetchall() if cursor.description is not None else []

    def rows_of(self, action: Row) -> list[Row]:
        if self._own:
            link = f"https://www.openstreetmap.org/node/{action['osm_id']}"
            query = 'select *, "Tel" as phone, false as __nc_deleted from {leads} where "OSM_link" = %s order by id'
            return self.noco_sql(query, link)
        query = "select to_jsonb(lead) as row from {leads} as lead where osm_id = %s order by id"
        return [found["row"] for found in self.noco_sql(query, str(action["osm_id"]))]

    def undecided(self, kind: str, count: int, plan_id: int | None = None) -> list[Row]:
        return self.sql(
            "select action.* from ledger.action join ledger.action_state on action_id = id "
            "where action.plan_id = %s and action.kind = %s and decision is null order by osm_id limit %s",
            *(plan_id or self.plan_id, kind, count),
        )

    def approve(self, kind: str, count: int = 1, plan_id: int | None = None) -> list[Row]:
        actions = self.undecided(kind, count, plan_id)
        if len(actions) < count:
            raise AssertionError(f"The plan has only {len(actions)} of {count} {kind} actions left")
        self.decide(actions, "approved")
        return actions

    def decide(self, actions: Sequence[Row], decision: str) -> None:
        self.sql(
            "insert into ledger.action_decision (action_id, decision, decided_by, action_hash) "
            "select id, %s, 'tester', ledger.action_hash(action) from ledger.action where id = any(%s)",
            *(decision, [action["id"] for action in actions]),
        )

    def approved_deletes(self) -> int:
        query = (
            "select from ledger.action_state where plan_id = %s and kind = 'delete' and decision = 'approved'"
        )
        return self._sidecar.execute(query, [self.plan_id]).rowcount

    def apply(self, plan_id: int | None = None, **options: Any) -> "ApplyResult":
        from osmleads.jobs.applying import apply_plan

        options.setdefault("allow_deletes", self.approved_deletes())
        return apply_plan(self.workspace, plan_id or self.plan_id, **options)

    def wait_for_writer(self) -> None:
        self.sql("select pg_advisory_xact_lock(hashtextextended('osmleads writer', 0))")

    def cut_sidecar(self) -> None:
        """Ends the writer's session, which is the one that holds locks in this stage's database."""
        self.sql(
            "select pg_terminate_backend(pid, 5000) from pg_locks where locktype = 'advisory' "
            "and database = (select oid from pg_database where datname = current_database()) group by pid"
        )

    def events(self, action: Row) -> list[str]:
        query = "select event from ledger.write_journal where action_id = %s order by id"
        return [row["event"] for row in self.sql(query, action["id"])]

    def flaws(self, actions: Sequence[Row], *, finished: bool = True) -> list[str]:
        """Holds NocoDB's table against the ledger. Unfinished, the ledger may only lag behind the table."""
        return [f"{flaw}: action {a['id']}" for a in actions for flaw in self._flaws_of(a, finished)]

    def _flaws_of(self, action: Row, finished: bool) -> Iterator[str]:
        rows = [row for row in self.rows_of(action) if not row["__nc_deleted"]]
        baselines = self.sql(
            "select mapping.noco_record_id, source_owned_field_values ->> 'phone' as phone "
            "from ledger.noco_lead_mapping as mapping left join ledger.noco_source_baseline "
            "on mapping_id = mapping.id and superseded_at is null where active and osm_id = %s",
            action["osm_id"],
        )
        tombstones = self.sql(
            "select id from ledger.osm_lead_tombstone where previous_noco_record_id = %s",
            action["noco_record_id"],
        )
        events = self.events(action)
        is_deleting, phone = action["kind"] == "delete", action["values_after"].get("phone")
        is_done = not rows if is_deleting else any(row["phone"] == phone for row in rows)
        is_recorded = bool(tombstones) if is_deleting else any(each["phone"] == phone for each in baselines)
        checks = {
            "duplicate": len(rows) > 1 or len(tombstones) > 1,
            "ledger ahead of its row": (is_recorded or "applied" in events) and not is_done,
            "write without an intent": is_done and "intent" not in events,
            "outcome apart from its baseline or tombstone": is_recorded != ("applied" in events),
            "lost action": finished and not (is_done and events[-1:] == ["applied"]),
            "mapping of another row": finished
            and [each["noco_record_id"] for each in baselines] != [row["id"] for row in rows],
        }
        return (flaw for flaw, is_there in checks.items() if is_there)

    def is_intact(self) -> bool:
        """Another test may have emptied the sandbox's table."""
        leads = [action["noco_record_id"] for action in self.undecided("refresh", 1)]
        return bool(self.noco_sql("select 1 from {leads} where id = any(%s)", leads))

    def tidy(self) -> None:
        """Takes back what a story left approved or in doubt, so that the next one starts clean."""
        self.proxy.heal()
        self.configure()
        left = self.sql(
            "select action_id as id, outcome from ledger.action_state "
            "where decision = 'approved' and outcome is distinct from 'applied'"
        )
        self.decide(left, "rejected")
        if any(action["outcome"] == "intent" for action in left):
            self.apply()
        self.proxy.requests.clear()


@pytest.fixture(scope="session")
def stages() -> Iterator[list[Stage]]:
    made: list[Stage] = []
    yield made
    for each in made:
        each.close()


def new_stage(request: pytest.FixtureRequest) -> Stage:
    """On an emptied lead table and a sidecar of its own."""
    sandbox, towns = map(request.getfixturevalue, ("sandbox", "towns"))
    made = Stage(sandbox, towns.postgres.create_database(towns.template), towns.folders.mktemp("stage"))
    request.getfixturevalue("stages").append(made)
    for table in ("{leads}", sandbox.downstream_relation, "nc_comments", "nc_audit_v2"):
        made.noco_sql(f"delete from {table}")
    return made


@pytest.fixture
def stage(request: pytest.FixtureRequest, stages: list[Stage]) -> Iterator[Stage]:
    if not (stages and stages[-1].plan_id and stages[-1].is_intact()):
        new_stage(request).prepare(creates=150, refreshes=170, deletes=90)
    current = stages[-1]
    current.proxy.requests.clear()
    yield current
    current.tidy()
