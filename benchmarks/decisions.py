"""Random histories of two people's decisions in two overlapping regions: `python -m benchmarks.decisions`.

Hypothesis draws the commands, which run against a real NocoDB. A small model of who said what holds that
nothing is written whose newest decision is not an approval, that no object has two leads, and that no value
which a person typed is lost.
"""

import contextlib
import csv
import io
import json
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click
import hypothesis
import psycopg
from hypothesis import strategies
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from psycopg.types.json import Jsonb

from osmleads.cli import main as osmleads
from osmleads.sandbox import Sandbox, down, up
from osmleads_core.sidecar.connection import Row
from osmleads_core.sidecar.server import EmbeddedServer
from tests.support.writing import REGION, Stage, cafe

T = TypeVar("T")

REGIONS = (REGION, "next_door")
GONE, CHANGED, NEW = (1, 2, 3), (4, 5, 6), (7, 8, 9)
DAYS_AGO = 30
_TABLES = ("{leads}", "nc_audit_v2")

people = strategies.sampled_from(["Ann", "Ben"])
regions = strategies.sampled_from(REGIONS)
picks = strategies.integers(0, 59)


class Change(NamedTuple):
    """What a person decides on, in the model's own terms and not by the product's fingerprint."""

    kind: str
    osm_id: int
    lead: int | None
    phone: str | None
    undoes: int | None


class Said(NamedTuple):
    is_yes: bool
    step: int
    how: str


class Model:
    def __init__(self) -> None:
        self.said: dict[Change, list[Said]] = defaultdict(list)
        self.typed: dict[int, str] = {}
        # Such a row stays, but is no longer its object's lead.
        self.detached: set[int] = set()

    def newest(self, change: Change) -> Said | None:
        counting = [said for said in self.said[change] if not said.how.startswith("ignored")]
        return counting[-1] if counting else None

    def say(self, change: Change, said: Said, seen_until: int | None = None) -> None:
        """A yes does not count against a no that it has not seen."""
        newest = self.newest(change)
        if (
            said.is_yes
            and newest
            and not newest.is_yes
            and seen_until is not None
            and newest.step > seen_until
        ):
            said = said._replace(how=f"ignored: {said.how}")
        self.said[change].append(said)

    def require_approval(self, change: Change, plan_id: int) -> None:
        newest = self.newest(change)
        if not (newest and newest.is_yes):
            history = "; ".join(
                f"{'yes' if said.is_yes else 'no'} ({said.how})" for said in self.said[change]
            )
            raise AssertionError(
                f"Plan {plan_id} wrote the {change.kind} of node {change.osm_id} after: {history}"
            )


@dataclass(frozen=True)
class SavedFile:
    path: Path
    plan_id: int
    by: str
    step: int
    marks: dict[Change, bool]


def objects(phone: int = 20) -> list[Any]:
    return [cafe(n, phone=phone, email=f"hello@cafe{n}.fr") for n in CHANGED] + [cafe(n) for n in NEW]


class World:
    """Both regions have a plan with the same deletes, refreshes and creates. Each history starts from a copy."""

    def __init__(self, sandbox: Sandbox, server: EmbeddedServer, folder: Path) -> None:
        self.sandbox, self.server, self.folder = sandbox, server, folder
        self._administer("create database decisions")
        with contextlib.closing(Stage(sandbox, server.dsn("decisions"), folder)) as stage:
            for table in (*_TABLES, sandbox.downstream_relation, "nc_comments"):
                stage.noco_sql(f"delete from {table}")
            for region in REGIONS:
                stage.load([cafe(number) for number in GONE + CHANGED], 130, region)
            stage.plan_id = stage.plan()
            stage.approve("create", len(GONE + CHANGED))
            stage.apply()
            for region in REGIONS:
                for days_ago in (80, DAYS_AGO):
                    stage.load(objects(), days_ago, region)
            stage.plan_id = stage.plan()
            self.inherited = [action["id"] for action in stage.approve("delete", 2)]
            stage.plan(REGIONS[1])
            query = "select coalesce(jsonb_agg(saved), '[]') as rows from {} as saved"
            self.rows = {table: stage.noco_sql(query.format(table))[0]["rows"] for table in _TABLES}
        self._administer("create database decisions_start template decisions")

    def copy(self) -> Stage:
        # Under one name, since dbt parses the project again for each.
        self._administer(
            "drop database decisions (force)", "create database decisions template decisions_start"
        )
        stage = Stage(self.sandbox, self.server.dsn("decisions"), self.folder)
        stage.noco_sql("set session_replication_role = replica")
        for table, rows in self.rows.items():
            stage.noco_sql(f"delete from {table}")
            stage.noco_sql(
                f"insert into {table} select * from jsonb_populate_recordset(null::{table}, %s)", Jsonb(rows)
            )
        return stage

    def _administer(self, *statements: str) -> None:
        with psycopg.connect(self.server.dsn("postgres"), autocommit=True) as connection:
            for statement in statements:
                connection.execute(statement)


def _pick(items: list[T], pick: int) -> list[T]:
    return [items[pick % len(items)]] if items else []


class History(RuleBasedStateMachine):
    """A plan takes seconds, so a history has only `builds` plans, and half as many undos."""

    def __init__(self, world: World, builds: int, without: Collection[str], tally: Counter[str]) -> None:
        super().__init__()
        self.stage, self.builds, self.without, self.tally = world.copy(), builds, without, tally
        self.model, self.step, self.loads, self.built_at = Model(), 0, 0, 0
        self.undos = builds // 2
        self.files: list[SavedFile] = []
        for action in self.actions("action.id = any(%s)", world.inherited):
            self.model.say(
                action["change"], Said(True, 0, f"plan {action['plan_id']}, before the other was made")
            )
        tally["histories"] += 1

    def teardown(self) -> None:
        self.stage.close()

    def run(self, *arguments: object) -> bool:
        """Whether the command was done in full. A traceback fails the history."""
        self.step += 1
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            exit_code = osmleads(["--config", str(self.stage.config), *map(str, arguments)])
        self.tally["commands"] += 1
        self.tally[f"{arguments[0]}, exit {exit_code}"] += 1
        return exit_code == 0

    def actions(self, condition: str, *parameters: object) -> list[Row]:
        rows = self.stage.sql(
            "select id, plan_id, kind, osm_id, noco_record_id as lead, values_after ->> 'phone' as phone, "
            f"undoes_action_id as undoes from ledger.action where {condition} order by id",
            *parameters,
        )
        return [row | {"change": Change(*(row[name] for name in Change._fields))} for row in rows]

    def plans(self) -> list[int]:
        """Superseded ones too, but for the one that made the first leads."""
        return [row["id"] for row in self.stage.sql("select id from ledger.plan order by id offset 1")]

    def leads(self) -> dict[int, Row]:
        rows = self.stage.noco_sql(
            "select id, osm_id, phone from {leads} where __nc_deleted is not true order by id"
        )
        return {row["id"]: row for row in rows}

    @rule(by=people, plan=picks, pick=picks, is_yes=strategies.sampled_from([False, False, True]))
    def decide_one(self, by: str, plan: int, pick: int, is_yes: bool) -> None:
        [plan_id] = _pick(self.plans(), plan)
        for action in _pick(self.actions("plan_id = %s", plan_id), pick):
            if self.run("approve", plan_id, "--by", by, "--id", action["id"], *["--reject"] * (not is_yes)):
                self.model.say(action["change"], Said(is_yes, self.step, f"{by}, --id in plan {plan_id}"))

    @precondition(lambda history: "kinds" not in history.without)
    @rule(by=people, plan=picks, kind=strategies.sampled_from(["delete", "create", "refresh", "restore"]))
    def approve_kind(self, by: str, plan: int, kind: str) -> None:
        [plan_id] = _pick(self.plans(), plan)
        if self.run("approve", plan_id, "--by", by, "--kind", kind):
            for action in self.actions("plan_id = %s and kind = %s", plan_id, kind):
                said = Said(True, self.step, f"{by}, --kind in plan {plan_id}")
                self.model.say(action["change"], said, seen_until=-1)

    @precondition(lambda history: "files" not in history.without)
    @rule(
        by=people,
        plan=picks,
        words=strategies.lists(strategies.sampled_from(["yes", "yes", "no", ""]), min_size=1, max_size=5),
        is_read_now=strategies.booleans(),
    )
    def review(self, by: str, plan: int, words: list[str], is_read_now: bool) -> None:
        [plan_id] = _pick(self.plans(), plan)
        folder = Path(tempfile.mkdtemp(dir=self.stage.folder))
        if not self.run("review", plan_id, "--out", folder):
            raise AssertionError(f"Plan {plan_id} could not be reviewed")
        path = folder / "actions.csv"
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        rows = [[key, words[place % len(words)], *rest] for place, (key, _, *rest) in enumerate(rows)]
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        changes = {action["id"]: action["change"] for action in self.actions("plan_id = %s", plan_id)}
        marks = {changes[int(action_id)]: word == "yes" for _, word, action_id, *_ in rows if word}
        self.files.append(SavedFile(path, plan_id, by, self.step, marks))
        if is_read_now:
            self.read(self.files[-1])

    @precondition(lambda history: history.files)
    @rule(pick=picks)
    def read_old_file(self, pick: int) -> None:
        self.read(*_pick(self.files, pick))

    def read(self, file: SavedFile) -> None:
        if self.run("approve", file.plan_id, "--by", file.by, "--file", file.path):
            for change, is_yes in file.marks.items():
                said = Said(
                    is_yes, self.step, f"{file.by}, file {self.files.index(file)} of plan {file.plan_id}"
                )
                self.model.say(change, said, seen_until=file.step)

    @precondition(lambda history: history.step % 3 == 2)
    @rule(plan=strategies.none() | picks, next_region=regions)
    def apply(self, plan: int | None, next_region: str) -> None:
        before = self.leads()
        [mark] = self.stage.sql("select max(id) from ledger.write_journal")
        self.run("apply", "--all" if plan is None else _pick(self.plans(), plan)[0])
        written = self.actions(
            "id in (select action_id from ledger.write_journal where event = 'applied' and id > %s)",
            mark["max"],
        )
        after = self.leads()
        changed = {
            (before | after)[lead]["osm_id"] for lead in before | after if before.get(lead) != after.get(lead)
        }
        if unexplained := changed - {str(action["osm_id"]) for action in written}:
            raise AssertionError(f"The leads of {unexplained} changed without an applied action")
        for action in written:
            self.model.require_approval(action["change"], action["plan_id"])
            self.tally[f"written: {action['kind']}{' (undo)' * bool(action['undoes'])}"] += 1
        for undone in self.actions("id = any(%s::bigint[])", [action["undoes"] for action in written]):
            self.model.say(undone["change"], Said(False, self.step, "undone"))
        # Hypothesis leaves some rules out of each history, and one without a plan shows little.
        if self.may_plan():
            self.plan(region=next_region)

    @precondition(lambda history: history.builds and history.loads < DAYS_AGO - 1)
    @rule(
        region=regions,
        phone=strategies.sampled_from([20, 30]),
        back=strategies.sets(strategies.sampled_from(GONE)),
    )
    def load(self, region: str, phone: int, back: set[int]) -> None:
        self.loads += 1
        self.stage.load([*map(cafe, sorted(back)), *objects(phone)], DAYS_AGO - self.loads, region)
        self.tally["loads"] += 1

    def may_plan(self) -> bool:
        """Plans are spread over the history, so that each has something new to act on."""
        return self.builds > 0 and self.step > self.built_at + 15

    @precondition(may_plan)
    @rule(region=regions)
    def plan(self, region: str) -> None:
        self.run("load", "noco")
        self.builds -= self.run("plan", region)
        self.built_at = self.step

    @precondition(lambda history: history.undos and history.step > 10)
    @rule(pick=picks, by=people)
    def undo(self, pick: int, by: str) -> None:
        applied = self.stage.sql(
            "select distinct plan_id from ledger.action_state where outcome = 'applied' order by 1 desc"
        )
        for row in _pick(applied, pick):
            self.undos -= 1
            if self.run("undo", row["plan_id"]):
                for kind in ("delete", "refresh", "restore"):
                    self.approve_kind(by=by, plan=-1, kind=kind)

    @rule(by=people, pick=picks, is_yes=strategies.booleans())
    def resolve(self, by: str, pick: int, is_yes: bool) -> None:
        query = "select * from ledger.adoption_candidate where review_outcome is null order by id"
        for candidate in _pick(self.stage.sql(query), pick):
            is_done = self.run("resolve", "--by", by, "--accept" if is_yes else "--reject", candidate["id"])
            self.tally[f"answered: {candidate['kind']}"] += is_done
            if is_done and is_yes and candidate["kind"] == "tombstone":
                for change, said in self.model.said.items():
                    if change[:2] == ("create", candidate["candidate_osm_id"]):
                        is_undone = (newest := self.model.newest(change)) and newest.how == "undone"
                        said[:] = [] if is_undone else said

    @precondition(lambda history: history.step % 4 == 3)
    @rule(by=people, pick=picks)
    def detach(self, by: str, pick: int) -> None:
        for lead in _pick(list(self.leads()), pick):
            if self.run("resolve", "--by", by, "--detach", lead):
                self.model.detached.add(lead)

    @precondition(lambda history: history.model.detached and "reattach" not in history.without)
    @rule(by=people, pick=picks)
    def reattach(self, by: str, pick: int) -> None:
        for lead in _pick(sorted(self.model.detached), pick):
            if self.run("resolve", "--by", by, "--reattach", lead):
                self.model.detached.remove(lead)

    @precondition(lambda history: history.step % 5 == 4)
    @rule(by=people, region=regions)
    def retire_or_reinstate(self, by: str, region: str) -> None:
        [decisions] = self.stage.sql(
            "select count(*) from ledger.region_decision where region_id = %s", region
        )
        self.run("region", "reinstate" if decisions["count"] % 2 else "retire", region, "--by", by)

    @precondition(lambda history: len(history.model.typed) < 2 and history.step > 5)
    @rule(pick=picks)
    def type_a_phone(self, pick: int) -> None:
        for lead in _pick([lead for lead in self.leads() if lead not in self.model.typed], pick):
            self.model.typed[lead] = f"+33 9 99 {self.step:06d}"
            self.stage.person.update(lead, phone=self.model.typed[lead])
            self.tally["edits"] += 1

    @invariant()
    def no_lead_is_doubled_and_no_value_lost(self) -> None:
        self.tally["steps"] += 1
        leads = self.leads()
        ours = Counter(row["osm_id"] for lead, row in leads.items() if lead not in self.model.detached)
        if doubled := [osm_id for osm_id, count in ours.items() if count > 1]:
            raise AssertionError(f"The nodes {doubled} have two leads")
        for lead, phone in self.model.typed.items():
            if leads.get(lead, {}).get("phone") != phone:
                raise AssertionError(f"Lead {lead} lost the phone that a person typed")


def explore(
    world: World, seed: int, histories: int, steps: int, builds: int, without: Collection[str] = ()
) -> Counter[str]:
    """Raises if the model is broken. Nothing is shrunk, which would take hours."""
    tally = Counter[str]()

    @hypothesis.seed(seed)
    def begin() -> History:
        return History(world, builds, without, tally)

    settings = hypothesis.settings(
        max_examples=histories,
        stateful_step_count=steps,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        deadline=None,
        database=None,
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(begin, settings=settings, _min_steps=steps)  # type: ignore[arg-type]
    # The invariant is also checked before the first step.
    tally["steps"] -= tally["histories"]
    return tally


@contextlib.contextmanager
def own_world() -> Iterator[World]:
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as cleanup:
        folder = Path(name)
        sandbox = up(folder / "sandbox")
        cleanup.callback(down, sandbox.dir)
        server = EmbeddedServer(folder / "sidecar", settings={"fsync": "off"})
        server.start()
        cleanup.callback(server.stop)
        yield World(sandbox, server, folder)


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
@click.option("--histories", default=20, show_default=True, help="Of 60 steps, without a new plan.")
@click.option(
    "--long-histories", default=5, show_default=True, help="Of 150 steps, with up to 4 plans and 2 undos."
)
@click.option(
    "--without", multiple=True, type=click.Choice(["files", "kinds", "reattach"]), help="Never draw these."
)
def main(seed: int, histories: int, long_histories: int, without: tuple[str, ...]) -> None:
    started, tally = time.monotonic(), Counter[str]()
    with own_world() as world:
        for count, steps, builds in ((histories, 60, 0), (long_histories, 150, 4)):
            tally += explore(world, seed, count, steps, builds, without) if count else Counter()
    report = {"seed": seed, "seconds": round(time.monotonic() - started), **dict(sorted(tally.items()))}
    click.echo(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
