"""Follows the table's columns from the shape that was accepted to today, and tells what has drifted."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from osmleads_core.noco.contract import BY_NAME
from osmleads_core.noco.schema import type_name
from osmleads_core.noco.shape import CONTRACT_MAPPING, SYSTEM_FIELDS, Shape, ShapeColumn


@dataclass(frozen=True)
class Drift:
    kind: Literal["missing", "retyped", "renamed", "added", "remapped", "unfound"]
    told: str
    was: ShapeColumn | None = None
    now: ShapeColumn | None = None


def follow(
    known: Shape, live: Sequence[ShapeColumn], mapping: Mapping[str, str], acknowledged: Collection[str]
) -> tuple[Shape, list[Drift]]:
    """Today's shape, which is `known` itself if nothing has changed, and the changes that need a person."""
    earlier = _pair(known.columns, live)
    live = [_inherit(column, earlier.get(column.name)) for column in sorted(live, key=lambda c: c.name)]
    keys = _assign_keys(known, earlier, live, mapping)
    columns = tuple(_keyed(c, keys[c.name], earlier.get(c.name), known.version + 1) for c in live)
    if known.version and (columns, mapping) == (known.columns, known.mapping):
        return known, []
    shape = Shape(known.version + 1, columns, mapping)
    followed = {was.name for was in earlier.values()}
    drift = [Drift("missing", f"{_named(c)} is missing", c) for c in known.columns if c.name not in followed]
    for column in columns:
        if was := earlier.get(column.name):
            drift += _differences(was, column)
        elif known.columns:
            drift.append(Drift("added", f"{_named(column)} was added", now=column))
    drift += [
        Drift("unfound", _unfound(field, label, columns))
        for field, label in mapping.items()
        if field in shape.absent_fields and known.mapping.get(field) != label
    ]
    return shape, [each for each in drift if not _is_acknowledged(each, acknowledged)]


def _pair(known: Sequence[ShapeColumn], live: Sequence[ShapeColumn]) -> dict[str, ShapeColumn]:
    """What each live column was: by NocoDB's id, or by its name where an id is not known."""
    by_id = {was.column_id: was for was in known if was.column_id}
    earlier = {column.name: by_id[column.column_id] for column in live if column.column_id in by_id}
    by_name = {was.name: was for was in known if was not in earlier.values()}
    for column in live:
        if (was := by_name.get(column.name)) and not (was.column_id and column.column_id):
            earlier.setdefault(column.name, was)
    return earlier


def _inherit(column: ShapeColumn, was: ShapeColumn | None) -> ShapeColumn:
    if was is None:
        return column
    if column.title is None:
        column = replace(column, ui_type=was.ui_type, is_validated=was.is_validated)
    converted: tuple[str, ...] = ()
    if type_name(was.db_type) == "boolean" != type_name(column.db_type):
        converted = ("0", "false", *["1"] * ("true" in was.defaults))
    return replace(
        column,
        column_id=column.column_id or was.column_id,
        title=column.title or (was.title if was.name == column.name else None),
        defaults=tuple(dict.fromkeys(was.defaults + converted + column.defaults)),
        is_computed=column.is_computed or was.is_computed,
    )


def _assign_keys(
    known: Shape, earlier: Mapping[str, ShapeColumn], live: Sequence[ShapeColumn], mapping: Mapping[str, str]
) -> dict[str, str]:
    keys: dict[str, str] = {}

    def assign(column: ShapeColumn, key: str) -> None:
        is_free = column.name not in keys and key not in keys.values()
        if is_free and (key not in BY_NAME or column.can_hold(key)):
            keys[column.name] = key

    fields_before = {name: was.key for name, was in earlier.items() if was.is_field}
    for column in live:
        # A field stays with its column, whatever that is called, until its setting changes.
        if (field := fields_before.get(column.name)) and known.mapping.get(field) == mapping.get(field):
            assign(column, field)
        elif column.name in SYSTEM_FIELDS:
            assign(column, column.name)
    names = {field: field for field in mapping} if mapping == CONTRACT_MAPPING else mapping
    for attribute, wanted in (("title", mapping), ("name", names)):
        for column, (field, label) in itertools.product(live, wanted.items()):
            if getattr(column, attribute) == label:
                assign(column, field)
    for column in live:
        if (was := earlier.get(column.name)) and not was.is_field:
            assign(column, was.key)
    for column in live:
        numbered = (f"{column.name} ({number})" for number in itertools.count(2))
        free = (
            k
            for k in itertools.chain([column.name], numbered)
            if k not in (*BY_NAME, "extra_json", *keys.values())
        )
        assign(column, next(free))
    return keys


def _keyed(column: ShapeColumn, key: str, was: ShapeColumn | None, version: int) -> ShapeColumn:
    if was is None:
        return replace(column, key=key, since=version)
    before, after = _types(was, column)
    is_same = was.key == key and before == after
    former_key = was.former_key if was.key == key else was.key
    return replace(column, key=key, former_key=former_key, since=was.since if is_same else version)


def _types(was: ShapeColumn, now: ShapeColumn) -> tuple[str, str]:
    if was.ui_type and now.ui_type and was.ui_type != now.ui_type:
        return was.ui_type, now.ui_type
    return type_name(was.db_type), type_name(now.db_type)


def _differences(was: ShapeColumn, now: ShapeColumn) -> list[Drift]:
    drift = []
    if was.name != now.name or (was.title and was.title != now.title):
        drift.append(Drift("renamed", f"{_named(was)} was renamed to {_named(now)}", was, now))
    before, after = _types(was, now)
    if before != after:
        drift.append(Drift("retyped", f"{_named(was)} was retyped from {before} to {after}", was, now))
    elif was.key != now.key:
        held = f"the field {now.key}" if now.is_field else f"the field {was.key} no more"
        drift.append(Drift("remapped", f"{_named(now)} holds {held}", was, now))
    return drift


def _unfound(field: str, label: str, columns: Sequence[ShapeColumn]) -> str:
    told = f'[columns] gives "{label}" for {field}'
    if column := next((c for c in columns if label in (c.title, c.name)), None):
        wanted = BY_NAME[field].ui_type
        return f"{told}, which is a {column.ui_type or column.db_type} and no {wanted}"
    if not any(column.title for column in columns):
        return f"{told}, but the read role cannot see titles (`osmleads doctor` prints the grant)"
    return f"{told}, and the table has no such column"


def _is_acknowledged(drift: Drift, acknowledged: Collection[str]) -> bool:
    column = drift.now if drift.kind == "added" else drift.was if drift.kind == "missing" else None
    return (
        column is not None
        and not column.is_field
        and not {column.name, column.title}.isdisjoint(acknowledged)
    )


def _named(column: ShapeColumn) -> str:
    return f'"{column.label}"' + (f" ({column.name})" if column.name != column.label else "")
