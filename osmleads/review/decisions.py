"""Checks a decision file against the ledger, row by row, and records all of its decisions or none."""

import itertools
import re
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from osmleads.deciders import named_person, who_and_when
from osmleads.planning import approving, resolving
from osmleads.review import queries, sheets
from osmleads.review.cells import as_cell, says_the_same
from osmleads.review.saved_sheets import SheetRow, read_rows
from osmleads.terminal import one_line
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_core.sidecar.locks import recording_lock

BATCH_ROWS = 2000
# For a key that does not say which decision it showed.
_SAW_NOTHING = -1

_YES = "approve approved accept accepted yes y x true 1 1.0 ok ✓ ✔ ja oui si sí wahr vrai verdadero"
_NO = "reject rejected no n false 0 0.0 nein non falsch faux falso"
_WORDS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


class _Table(NamedTuple):
    letter: str
    noun: str
    query: str
    columns: Sequence[str]
    values: Callable[[Row], Mapping[str, Any]]
    other_command: str


_ACTIONS = _Table(
    "a", "action", queries.ACTIONS_BY_ID, sheets.ACTION_COLUMNS, sheets.action_values, "resolve"
)
_CANDIDATES = _Table(
    "c",
    "candidate",
    queries.CANDIDATES_BY_ID,
    sheets.CANDIDATE_COLUMNS,
    sheets.candidate_values,
    "approve PLAN",
)


class _Download(NamedTuple):
    page: str
    number: int


class _Entry(NamedTuple):
    number: int
    cells: dict[str, str]
    id: int
    seal: str
    status: str
    decision: bool | None
    seen: int
    download: _Download | None


@dataclass
class _Reading:
    path: Path
    table: _Table
    plan_id: int | None = None
    decisions: dict[int, bool] = field(default_factory=dict)
    # In the order of `decisions`. A second dict would take 100 MB for a million rows.
    row_numbers: "array[int]" = field(default_factory=lambda: array("L"))
    seen: "array[int]" = field(default_factory=lambda: array("q"))
    sources: list[_Download | None] = field(default_factory=list)
    # Each to itself, so that the rows of one download share one object.
    downloads: dict[_Download, _Download] = field(default_factory=dict)
    own_rows: int = 0
    # The page saves actions and candidates in one file.
    other_rows: int = 0

    def read(self, connection: Connection) -> None:
        entries = filter(None, map(self._entry, read_rows(self.path)))
        while batch := list(itertools.islice(entries, BATCH_ROWS)):
            stored = connection.execute(
                self.table.query, {"ids": [entry.id for entry in batch]}, prepare=False
            )
            by_id = {row["id"]: row for row in stored}
            for entry in batch:
                self._check(entry, by_id.get(entry.id))
                self._keep(entry)
        if self.other_rows and not self.own_rows:
            raise WrongCall(
                f"{self.path} holds no {self.table.noun}s, so nothing was recorded; "
                f"give it to `osmleads {self.table.other_command} --file`."
            )

    def choices(self) -> Iterator[approving.Choice]:
        for decided, seen, download in zip(self.decisions.items(), self.seen, self.sources, strict=True):
            sheet = None if seen == _SAW_NOTHING else f"sheet after {seen}"
            yield approving.Choice(*decided, seen, *(download or (sheet, None)))

    @contextmanager
    def recording(self, connection: Connection, by: str) -> Iterator[None]:
        """The ledger's refusals name an id, and the person needs its row."""
        try:
            with recording_lock(connection), connection.transaction():
                for download in sorted(self.downloads):
                    self._take_in(connection, download, by)
                yield
        except Refused as refusal:
            named = re.compile(r"^(?:Action|Candidate) (\d+)", re.MULTILINE)
            raise Refused(named.sub(self._with_row, str(refusal))) from None

    def _with_row(self, named: re.Match[str]) -> str:
        is_here = int(named[1]) in self.decisions
        return f"Row {self._row_of(int(named[1]))} of {self.path}: {named[0]}" if is_here else named[0]

    def _take_in(self, connection: Connection, download: _Download, by: str) -> None:
        query = "select * from ledger.page_download where page = %s and download > %s order by download desc"
        if newer := connection.execute(query, download).fetchone():
            raise Refused(
                f"{self.path} is outdated: it is download {download.number} of its page, and download "
                f"{newer['download']} was read {who_and_when(newer['read_by'], newer['read_at'])}. "
                "Nothing was recorded; use the newest download."
            )
        connection.execute(
            "insert into ledger.page_download values (%s, %s, %s) on conflict do nothing", [*download, by]
        )

    def _entry(self, row: SheetRow) -> _Entry | None:
        number, cells = row
        key, word = (cells[name].strip().lstrip("'").lower() for name in ("row_key", "decision"))
        if key == sheets.REPORT_KEY:
            raise Refused(
                self._say(number, "is from a report-only run", "run `osmleads plan`, and review that")
            )
        if not (parts := sheets.ROW_KEY.fullmatch(key)):
            if word:
                raise Refused(
                    self._say(number, "has a decision but no intact row_key", "restore or remove the row")
                )
            return None
        if word and word not in _WORDS:
            problem = f'has the decision "{one_line(word, 30)}"'
            raise WrongCall(self._say(number, problem, "write yes or no, or leave it empty"))
        if parts["letter"] != self.table.letter:
            self.other_rows += 1
            return None
        self.own_rows += 1
        download = _Download(parts["page"], int(parts["download"])) if parts["page"] else None
        return _Entry(
            number,
            cells,
            int(parts["id"]),
            parts["seal"],
            sheets.STATUSES[int(parts["status"])],
            _WORDS.get(word),
            int(parts["seen"] or _SAW_NOTHING),
            download and self.downloads.setdefault(download, download),
        )

    def _check(self, entry: _Entry, stored: Row | None) -> None:
        if stored is None or stored["seal"] != entry.seal:
            problem = "comes from another sidecar, or its row_key was edited"
            raise Refused(self._say(entry.number, problem, "decide in the files of `osmleads review`"))
        if self.plan_id and stored["plan_id"] != self.plan_id:
            problem = f"belongs to plan {stored['plan_id']} and not to plan {self.plan_id}"
            raise Refused(
                self._say(entry.number, problem, f"decide in those of `osmleads review {self.plan_id}`")
            )
        # Its values follow the snapshot, and it cannot be decided anyway.
        if stored["kind"] == "unmatched":
            return
        values = self.table.values(stored | {"status": entry.status})
        for column in self.table.columns[2:]:
            # A later plan can turn a question into a finding, and a later release can group otherwise.
            returned = None if column in ("priority", "pattern") else entry.cells.get(column)
            if returned is not None and not says_the_same(written := as_cell(values.get(column)), returned):
                problem = f'was edited: its {column} is "{one_line(returned)}" and not "{one_line(written)}"'
                raise Refused(
                    self._say(entry.number, problem, "put it back, as only the decision may change")
                )

    def _keep(self, entry: _Entry) -> None:
        if entry.decision is None:
            return
        if entry.id not in self.decisions:
            self.row_numbers.append(entry.number)
            self.seen.append(entry.seen)
            self.sources.append(entry.download)
        if self.decisions.setdefault(entry.id, entry.decision) != entry.decision:
            problem = f"contradicts row {self._row_of(entry.id)} on {self.table.noun} {entry.id}"
            raise WrongCall(self._say(entry.number, problem, "keep one of them"))

    def _row_of(self, decided_id: int) -> int:
        return self.row_numbers[list(self.decisions).index(decided_id)]

    def _say(self, number: int, problem: str, remedy: str) -> str:
        return f"Row {number} of {self.path} {problem}. Nothing was recorded; {remedy}."


def approve_file(connection: Connection, plan_id: int | None, by: str, path: Path) -> Row:
    """Without a plan, the file's rows may be of any."""
    by = named_person(by)
    if plan_id:
        approving.find_plan(connection, plan_id)
    reading = _Reading(path, _ACTIONS, plan_id)
    reading.read(connection)
    with reading.recording(connection, by):
        if plan_id:
            result = approving.decide_actions(connection, plan_id, by, reading.choices())
        else:
            result = approving.decide_in_their_plans(connection, by, reading.choices())
    return result | {"rows_for_resolve": reading.other_rows}


def resolve_file(connection: Connection, by: str, path: Path, note: str | None = None) -> Row:
    by = named_person(by)
    reading = _Reading(path, _CANDIDATES)
    reading.read(connection)
    with reading.recording(connection, by):
        result = resolving.resolve(connection, by, reading.decisions, note)
    return result | {"rows_for_approve": reading.other_rows}
