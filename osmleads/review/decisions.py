"""Finds the rows of a decision file in the ledger by their keys, and records all of its decisions or none."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from osmleads.deciders import named_person
from osmleads.planning import approving, resolving
from osmleads.review import queries, sheets
from osmleads.review.saved_sheets import SheetRow, read_rows
from osmleads.terminal import one_line
from osmleads_core.sidecar.connection import Connection, Row
from osmleads_core.sidecar.errors import Refused, WrongCall
from osmleads_core.sidecar.locks import recording_lock

BATCH_ROWS = 2000

_YES = "approve approved accept accepted yes y x true 1 1.0 ok ✓ ✔ ja oui si sí wahr vrai verdadero"
_NO = "reject rejected no n false 0 0.0 nein non falsch faux falso"
_WORDS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_PLAIN_WORDS = re.compile("[A-Za-z][A-Za-z ]*")


class _Table(NamedTuple):
    letter: str
    query: str
    values: Callable[[Row], Mapping[str, Any]]
    # For a row of the other table.
    mistake: tuple[str, str]


_ACTIONS = _Table(
    "a",
    queries.ACTIONS_BY_ID,
    sheets.action_values,
    ("is a candidate", "give the file to `osmleads resolve --file`"),
)
_CANDIDATES = _Table(
    "c",
    queries.CANDIDATES_BY_ID,
    sheets.candidate_values,
    ("is an action", "give the file to `osmleads approve PLAN --file`"),
)


class _Decided(NamedTuple):
    row_number: int
    is_yes: bool
    seen: int


class _DecisionFile:
    def __init__(self, connection: Connection, path: Path, table: _Table, plan_id: int | None = None) -> None:
        self.connection, self.path, self.table, self.plan_id = connection, path, table, plan_id
        self.decided: dict[int, _Decided] = {}
        keyed = ((row, key) for row in read_rows(path) if (key := self._key_of(row)))
        while batch := list(itertools.islice(keyed, BATCH_ROWS)):
            found = connection.execute(table.query, {"ids": [key.id for _, key in batch]}, prepare=False)
            stored = {each["id"]: each for each in found}
            for row, key in batch:
                self._check(row, key, stored.get(key.id))
                self._keep(row, key)

    @contextmanager
    def recording(self) -> Iterator[None]:
        """The ledger's refusals name an id, and the person needs its row."""

        def with_row(named: re.Match[str]) -> str:
            decided = self.decided.get(int(named[1]))
            return f"Row {decided.row_number} of {self.path}: {named[0]}" if decided else named[0]

        try:
            with recording_lock(self.connection), self.connection.transaction():
                yield
        except Refused as refusal:
            raise Refused(re.sub(r"(?m)^(?:Action|Candidate) (\d+)", with_row, str(refusal))) from None

    def _key_of(self, row: SheetRow) -> sheets.RowKey | None:
        """None for a row of the person's own, such as a sum."""
        text = _typed(row, "row_key")
        if text == sheets.REPORT_KEY:
            raise Refused(self._say(row, "is from a report-only run", "run `osmleads plan`, and review that"))
        key = sheets.parse_key(text)
        if key is None and _typed(row, "decision"):
            remedy = "run `osmleads review` again, with another --out, and decide in its files"
            raise Refused(self._say(row, "has a decision, but no row_key as this osmleads writes it", remedy))
        if key and key.letter != self.table.letter:
            raise WrongCall(self._say(row, *self.table.mistake))
        return key

    def _check(self, row: SheetRow, key: sheets.RowKey, stored: Row | None) -> None:
        if stored is None or stored["seal"] != key.seal:
            problem = "comes from another sidecar, or its row_key was edited"
            raise Refused(self._say(row, problem, "decide in the files of `osmleads review`"))
        if self.plan_id and stored["plan_id"] != self.plan_id:
            problem = f"belongs to plan {stored['plan_id']} and not to plan {self.plan_id}"
            raise Refused(self._say(row, problem, f"decide in those of `osmleads review {self.plan_id}`"))
        # Its name follows the lead table, and it cannot be decided anyway.
        if stored["kind"] == "unmatched":
            return
        written = self.table.values(stored)
        if column := _stray_column(written, row.cells):
            problem = (
                f'has the {column} "{one_line(row.cells[column])}", '
                f'but the row_key of "{one_line(str(written[column]))}"'
            )
            raise Refused(self._say(row, problem, "undo the edit, or the sort that left columns behind"))

    def _keep(self, row: SheetRow, key: sheets.RowKey) -> None:
        if not (word := _typed(row, "decision")):
            return
        if word not in _WORDS:
            problem = f'has the decision "{one_line(word, 30)}"'
            raise WrongCall(self._say(row, problem, "write yes or no, or leave it empty"))
        first = self.decided.setdefault(key.id, _Decided(row.number, _WORDS[word], key.seen))
        if first.is_yes != _WORDS[word]:
            raise WrongCall(self._say(row, f"contradicts row {first.row_number}", "keep one of them"))

    def _say(self, row: SheetRow, problem: str, remedy: str) -> str:
        return f"Row {row.number} of {self.path} {problem}. Nothing was recorded; {remedy}."


def _typed(row: SheetRow, column: str) -> str:
    return row.cells[column].strip().lstrip("'").lower()


def _stray_column(written: Mapping[str, Any], cells: Mapping[str, str]) -> str | None:
    """Shows a row that was sorted apart from its key, by cells that no spreadsheet rewrites by itself."""
    # 1234 may come back as 1,234 or as 1234.0.
    if "id" in cells and re.sub(r"[.,]00?$|\D", "", cells["id"]) != str(written["id"]):
        return "id"
    names = [name for name in sheets.NAME_COLUMNS if _PLAIN_WORDS.fullmatch(written.get(name) or "")]
    for column in (*names, "osm_url"):
        if column in cells and cells[column].lower().split() != written[column].lower().split():
            return column
    return None


def approve_file(connection: Connection, plan_id: int | None, by: str, path: Path) -> Row:
    """Without a plan, the file's rows may be of any."""
    by = named_person(by)
    if plan_id:
        approving.find_plan(connection, plan_id)
    file = _DecisionFile(connection, path, _ACTIONS, plan_id)
    choices = (
        approving.Choice(action_id, each.is_yes, each.seen, f"sheet after {each.seen}")
        for action_id, each in file.decided.items()
    )
    with file.recording():
        if plan_id:
            return approving.decide_actions(connection, plan_id, by, choices)
        return approving.decide_in_their_plans(connection, by, choices)


def resolve_file(connection: Connection, by: str, path: Path, note: str | None = None) -> Row:
    by = named_person(by)
    file = _DecisionFile(connection, path, _CANDIDATES)
    acceptances = {candidate_id: each.is_yes for candidate_id, each in file.decided.items()}
    with file.recording():
        return resolving.resolve(connection, by, acceptances, note)
