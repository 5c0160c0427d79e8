"""The lead table as a database has it, and how that differs from the contract."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from osmleads_core.noco.contract import BY_NAME, COLUMNS

_SPELLINGS = {"int4": "integer", "int8": "bigint", "bool": "boolean"}


def type_name(db_type: str) -> str:
    return _SPELLINGS.get(db_type, db_type)


@dataclass(frozen=True)
class TableColumn:
    name: str
    db_type: str


@dataclass(frozen=True)
class TableSchema:
    columns: tuple[TableColumn, ...]  # in the table's order

    @cached_property
    def fingerprint(self) -> str:
        described = sorted((column.name, type_name(column.db_type)) for column in self.columns)
        return hashlib.sha256(json.dumps(described).encode()).hexdigest()

    @property
    def added(self) -> tuple[TableColumn, ...]:
        outside = (column for column in self.columns if column.name not in BY_NAME)
        return tuple(sorted(outside, key=lambda column: column.name))


CONTRACT_SCHEMA = TableSchema(tuple(TableColumn(column.name, column.db_type) for column in COLUMNS))


@dataclass(frozen=True)
class Drift:
    kind: Literal["missing", "retyped", "renamed", "added"]
    column: str
    now: str = ""  # the new type, or the new name

    def __str__(self) -> str:
        if self.kind == "retyped":
            return f'"{self.column}" was retyped from {type_name(BY_NAME[self.column].db_type)} to {self.now}'
        if self.kind == "renamed":
            return f'"{self.column}" was renamed to "{self.now}"'
        return f'"{self.column}" is missing' if self.kind == "missing" else f'"{self.column}" was added'


def find_drift(schema: TableSchema, acknowledged: Collection[str] = ()) -> list[Drift]:
    types = {column.name: column.db_type for column in schema.columns}
    renamed = _renamed(schema)
    drift = []
    for column in COLUMNS:
        if column.name in renamed:
            drift.append(Drift("renamed", column.name, renamed[column.name]))
        elif column.name not in types:
            drift.append(Drift("missing", column.name))
        elif not _fits(column.name, types[column.name]):
            drift.append(Drift("retyped", column.name, type_name(types[column.name])))
    known = {*acknowledged, *renamed.values()}
    return drift + [Drift("added", column.name) for column in schema.added if column.name not in known]


def _fits(name: str, db_type: str) -> bool:
    wanted = type_name(BY_NAME[name].db_type)
    return type_name(db_type) == wanted or (wanted, db_type) == ("jsonb", "json")


def _renamed(schema: TableSchema) -> dict[str, str]:
    """A column keeps its place and type when it is renamed, whereas an added one comes last."""
    present = {column.name for column in schema.columns}
    places = {column.name: place for place, column in enumerate(COLUMNS)}
    renamed: dict[str, str] = {}
    place = 0
    for column in schema.columns:
        if column.name in places:
            place = places[column.name] + 1
        elif place < len(COLUMNS):
            expected = COLUMNS[place].name
            if expected not in present and expected not in renamed and _fits(expected, column.db_type):
                renamed[expected] = column.name
                place += 1
    return renamed
