"""What people do, on the command line and on the page. Each deed that osmleads confirms is told to the model."""

import contextlib
import io
import json
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from flask.testing import FlaskClient

from benchmarks.decisions.model import Breach, Change, Model, Question, Said, Subject
from benchmarks.decisions.town import Town, business_of
from osmleads.cli import main as osmleads
from osmleads.serve.access import Access
from osmleads.serve.app import create_app
from osmleads_core.sidecar.connection import Row
from tests.support.writing import REGION, Stage

REGIONS = (REGION, "next_door")
PEOPLE = ("Ann", "Ben")
_SECRET = "a-secret-of-twenty-letters"
_TELLING_FIELDS = ("name", "phone", "email", "website", "business_status")


class Item(NamedTuple):
    """An action or a candidate. A detaching has the id 0."""

    id: int
    subject: Subject
    plan_id: int | None = None

    @property
    def table(self) -> str:
        return "action" if isinstance(self.subject, Change) else "candidate"


class Shown(NamedTuple):
    """A row of the page. `standing` is what it says was done, and by whom."""

    id: int
    seen: int
    standing: tuple[str, str] | None


class Office:
    """With `keeps_going`, a broken promise is tallied instead of raised."""

    def __init__(self, stage: Stage, town: Town, model: Model, tally: Counter[str], step: int = 0) -> None:
        self.stage, self.town, self.model, self.tally, self.step = stage, town, model, tally, step
        self.keeps_going = False

    def report(self, breaches: Iterable[Breach]) -> None:
        for breach in breaches:
            if not self.keeps_going:
                raise AssertionError(f"{breach.promise}: {breach.text}")
            self.tally[f"broken, {breach.promise}: {breach.text}"] += 1

    def run(self, *arguments: object) -> Row | None:
        """The result, if the command was done in full. A traceback fails the history."""
        self.step += 1
        with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()):
            exit_code = osmleads(["--config", str(self.stage.config), *map(str, arguments), "--json"])
        self.tally[f"{arguments[0]}, exit {exit_code}"] += 1
        return None if exit_code else json.loads(out.getvalue())

    @cached_property
    def _pages(self) -> dict[str, FlaskClient]:
        pages = {by: create_app(self.stage.workspace, Access(_SECRET, by=by)).test_client() for by in PEOPLE}
        for page in pages.values():
            page.get(f"/?secret={_SECRET}")
        return pages

    def post(self, by: str, route: str, **values: Any) -> Row | None:
        """The reply, unless the request was refused."""
        self.step += 1
        reply = self._pages[by].post(f"/api/{route}", json=values, headers={"Origin": "http://localhost"})
        self.tally[f"/api/{route}, status {reply.status_code}"] += 1
        if reply.status_code not in (200, 400, 409):
            raise AssertionError(f"/api/{route} answered {values} with {reply.status_code}: {reply.text}")
        return reply.json if reply.status_code == 200 else None

    def read(self, route: str, **values: Any) -> list[Shown]:
        reply: Any = self._pages[PEOPLE[0]].get(f"/api/{route}", query_string=values).json
        shown = []
        for row in reply["rows"]:
            number, *_, seen, place = row["values"]
            standing = reply["shared"][place]
            is_open = not standing or standing["deed"] == "taken back"
            shown.append(Shown(number, seen, None if is_open else (standing["deed"], standing["who"])))
        return shown

    def shown(self, item: Item) -> Shown:
        return self.read("rows", **{f"{item.table}s": item.id})[0]

    def press(self, by: str, item: Item, answer: str, **more: Any) -> Row | None:
        """On a page that has just been loaded."""
        row = self.shown(item)
        decision = {"table": item.table, "id": row.id, "seen": row.seen, "answer": answer}
        return self.post(by, "decisions", decisions=[decision], **more)

    def actions(self, condition: str, *parameters: object) -> list[Item]:
        rows = self.stage.sql(f"select * from ledger.action where {condition} order by id", *parameters)
        return [Item(row["id"], _change(row), row["plan_id"]) for row in rows]

    def waiting(self, condition: str = "true", *parameters: object) -> list[Item]:
        """The actions of the regions' current plans."""
        current = "select id from ledger.plan where kind = 'sync' and superseded_by_plan_id is null"
        return self.actions(f"plan_id in ({current}) and {condition}", *parameters)

    def candidates(self, condition: str = "true", *parameters: object) -> list[Item]:
        """Each question under its newest number."""
        rows = self.stage.sql(
            "select max(id) as id, kind, candidate_osm_id as osm_id, noco_record_id as lead "
            f"from ledger.adoption_candidate where candidate_osm_id is not null and {condition} "
            "group by 2, 3, 4 order by 3, 2, 4",
            *parameters,
        )
        return [
            Item(row["id"], Question(row["kind"], business_of(row["osm_id"]), row["osm_id"], row["lead"]))
            for row in rows
        ]

    def open_candidates(self) -> list[Item]:
        return self.candidates(
            "review_outcome is null and id in (select candidate_id from ledger.open_candidate)"
        )

    def plans(self) -> list[int]:
        """Superseded ones too, but for the one that made the first leads."""
        return [row["id"] for row in self.stage.sql("select id from ledger.plan order by id offset 1")]

    def leads(self) -> dict[int, Row]:
        rows = self.stage.noco_sql(
            f"select id, osm_id, {', '.join(_TELLING_FIELDS)} from {{leads}} "
            "where __nc_deleted is not true order by id"
        )
        return {row["id"]: row for row in rows}

    def decide(self, by: str, item: Item, word: str, on_page: bool = False) -> bool:
        if item.table == "candidate" and self.model.last(item.subject) and not self.who(item):
            self.model.ask_anew(item.subject)
        if on_page:
            result = self.press(by, item, word)
        elif item.table == "action":
            rejecting = ["--reject"] * (word == "reject")
            result = self.run("approve", item.plan_id, "--by", by, "--id", item.id, *rejecting)
        else:
            result = self.run("resolve", "--by", by, f"--{word}", item.id)
        if result:
            self.note(item, Said(word, by, self.step))
        return bool(result)

    def who(self, item: Item) -> str | None:
        """The person whose word the page shows."""
        standing = self.shown(item).standing
        return standing[1] if standing and standing[1] in PEOPLE else None

    def note(self, item: Item, said: Said, seen_until: int | None = None) -> None:
        """To repeat a colleague's word counts only if the row then bears one's own name."""
        subject, earlier = item.subject, self.model.last(item.subject)
        if (
            earlier
            and earlier.word == said.word
            and earlier.by != said.by
            and item.id
            and self.who(item) != said.by
        ):
            return
        self.model.say(subject, said, seen_until)
        if isinstance(subject, Question):
            self.tally[f"answered: {subject.kind}, {said.word}"] += 1
            if earlier and earlier.word != said.word:
                self.tally["changed: an answer"] += 1
                self.report(self.model.withdrawn(subject, earlier))

    def take_back(self, by: str, item: Item, on_page: bool = False) -> None:
        if on_page or item.table == "action":
            result = self.press(by, item, "take_back")
        else:
            result = self.run("resolve", "--by", by, "--reopen", item.id)
        if result:
            self.note_taken_back(item)
        elif (said := self.model.last(item.subject)) and self.model.written_on(item.subject, said):
            self.tally[f"not taken back, as it is written: {item.table}"] += 1

    def note_taken_back(self, item: Item) -> None:
        """osmleads has said that the last word on it is taken back."""
        subject = item.subject
        if not (said := self.model.take_back(subject)):
            return
        self.tally[f"taken back: {subject.kind if isinstance(subject, Question) else 'a decision'}"] += 1
        self.report(self.model.withdrawn(subject, said))
        if subject.kind == "detach":
            return
        who, colleagues = self.who(item), self.model.last(subject)
        self.tally["taken back: to a colleague's word"] += bool(colleagues)
        if who == said.by:
            text = f"{who}'s word on {subject} was taken back, and still shows"
        elif who != (colleagues and colleagues.by) and self._must_show(item, colleagues):
            text = f"{said.by}'s word on {subject} was taken back, and {colleagues} does not stand again"
        elif item.table == "candidate" and not colleagues and subject not in self._asked():
            text = f'"{said.word}" was taken back, and {subject} is not asked again'
        else:
            return
        self.report([Breach("taken back", text)])

    def _asked(self) -> list[Subject]:
        return [item.subject for item in self.open_candidates()]

    def _must_show(self, item: Item, said: Said | None) -> bool:
        """Nobody is told which rows `--kind` left out, an undo bears no name, and an old plan shows no approval."""
        if said and said.word == "accept" and item.plan_id:
            return said.how != "kind" and item in self.waiting()
        return not (said and said.how == "undone")

    def approve_kind(self, by: str, plan_id: int, kind: str) -> None:
        if self.run("approve", plan_id, "--by", by, "--kind", kind):
            for item in self.actions("plan_id = %s and kind = %s", plan_id, kind):
                if not (said := self.model.last(item.subject)) or said.how == "sample":
                    self.note(item, Said("accept", by, self.step, "kind"), seen_until=-1)

    def apply(self, plan_id: int | None = None) -> None:
        before = self.leads()
        [mark] = self.stage.sql("select coalesce(max(id), 0) as id from ledger.write_journal")
        self.run("apply", plan_id or "--all")
        query = "select * from ledger.write_journal where event = 'applied' and id > %s order by id"
        journal, after = self.stage.sql(query, mark["id"]), self.leads()
        changed = {lead for lead in before | after if before.get(lead) != after.get(lead)}
        if unexplained := changed - {entry["noco_record_id"] for entry in journal}:
            self.report([Breach("leads", f"The leads {unexplained} changed without an applied action")])
        for entry in journal:
            [(action_id, change, _)] = self.actions("id = %s", entry["action_id"])
            assert isinstance(change, Change)
            said = self.model.last(change)
            self.report(self.model.write(action_id, change, self.step))
            self.tally[f"written: {change.kind}{' (undo)' * bool(change.undoes)}"] += 1
            self.tally[f"written by: {said.how if said else 'standing approval'}"] += 1
            for question, word in self.model.writes[action_id].grounds:
                self.tally[f"written on: {question.kind}, {word}"] += 1

    def plan(self, region: str) -> bool:
        self.run("load", "noco")
        return bool(self.run("plan", region))


def _change(action: Row) -> Change:
    values = {name: value for name in _TELLING_FIELDS if (value := action["values_after"].get(name))}
    is_closure = action["kind"] == "refresh" and values.get("business_status") == "CLOSED"
    return Change(
        "closure" if is_closure else action["kind"],
        business_of(action["osm_id"]),
        action["osm_id"],
        action["noco_record_id"],
        frozenset(values.items()),
        action["undoes_action_id"],
    )
