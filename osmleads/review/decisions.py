"""Checks a decision file against the ledger, row by row, and records all of its decisions or none."""

import itertools
import re
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from osmleads.planning import approving, resolving
from osmleads.review import queries, sheets
from osmleads.review.cells import as_cell, says_the_same
from osmleads.review.saved_sheets import SheetRow, read_rows
from osmleads.terminal import one_line
from sidecar.connection import Connection, Row
from sidecar.errors import Refused, WrongCall

BATCH_ROWS = 2000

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


class _Entry(NamedTuple):
    number: int
    cells: dict[str, str]
    id: int
    seal: str
    status: str
    decision: bool | None


@dataclass
class _Reading:
    path: Path
    table: _Table
    plan_id: int | None = None
    decisions: dict[int, bool] = field(default_factory=dict)
    # In the order of `decisions`. A second dict would take 100 MB for a million rows.
    row_numbers: "array[int]" = field(default_factory=lambda: array("L"))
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

    @contextmanager
    def naming_rows(self) -> Iterator[None]:
        """The ledger's refusals name an id, and the person needs its row."""
        try:
            yield
        except Refused as refusal:
            named = re.match(r"(?:Action|Candidate) (\d+)", str(refusal))
            if named and int(named[1]) in self.decisions:
                raise Refused(f"Row {self._row_of(int(named[1]))} of {self.path}: {refusal}") from None
            raise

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
        if parts[1] != self.table.letter:
            self.other_rows += 1
            return None
        self.own_rows += 1
        return _Entry(
            number, cells, int(parts[2]), parts[3], sheets.STATUSES[int(parts[4])], _WORDS.get(word)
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
            returned = entry.cells.get(column)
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
        if self.decisions.setdefault(entry.id, entry.decision) != entry.decision:
            problem = f"contradicts row {self._row_of(entry.id)} on {self.table.noun} {entry.id}"
            raise WrongCall(self._say(entry.number, problem, "keep one of them"))

    def _row_of(self, decided_id: int) -> int:
        return self.row_numbers[list(self.decisions).index(decided_id)]

    def _say(self, number: int, problem: str, remedy: str) -> str:
        return f"Row {number} of {self.path} {problem}. Nothing was recorded; {remedy}."


def approve_file(connection: Connection, plan_id: int, by: str, path: Path) -> dict[str, int]:
    approving.named_person(by)
    approving.find_plan(connection, plan_id)
    reading = _Reading(path, _ACTIONS, plan_id)
    reading.read(connection)
    with reading.naming_rows():
        result = approving.decide_actions(connection, plan_id, by, reading.decisions)
    return result | {"rows_for_resolve": reading.other_rows}


def resolve_file(connection: Connection, by: str, path: Path, note: str | None = None) -> Row:
    approving.named_person(by)
    reading = _Reading(path, _CANDIDATES)
    reading.read(connection)
    with reading.naming_rows():
        result = resolving.resolve(connection, by, reading.decisions, note)
    return result | {"rows_for_approve": reading.other_rows}
