"""SQL that turns a row as the lead table gives it into a row of raw.lead.

Only a write changes a lead. So a default reads as blank, and a lead keeps the value that it had in a column that
is gone, or whose cell is empty since the column was made anew.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from psycopg import sql

from osmleads_core.noco.contract import BY_NAME
from osmleads_core.noco.schema import type_name
from osmleads_core.noco.shape import SYSTEM_FIELDS, Shape, ShapeColumn
from osmleads_core.ownership import WRITTEN_FIELDS, owned_by

_RIDE_ALONG = owned_by("ride_along")
_OSM_LINK = r"(openstreetmap|osm)\.org.*(node|way|relation)[/=]|^\s*(node|way|relation)\s*$"
# What another type adds to the same value: 5 becomes 5.00, and a day its midnight.
_PADDING = r"(\.0+| 00:00:00(\+00)?)$"
# json can hold what jsonb cannot, such as \u0000. Kept as a string, it is still a value.
_ROW_META = """
    case
        when arriving.nc_row_meta is null then null
        when pg_input_is_valid(arriving.nc_row_meta, 'jsonb') then nullif(arriving.nc_row_meta::jsonb, 'null')
        else to_jsonb(arriving.nc_row_meta)
    end
"""


@dataclass(frozen=True)
class Arriving:
    shape: Shape
    fingerprint: str
    # The version of the shape that raw.lead was read in. Snapshots without one have 0.
    last_version: int

    @cached_property
    def names(self) -> dict[str, str]:
        """By key, in a page's order. Others' columns are numbered, lest names clash."""
        columns = sorted(self.shape.columns, key=lambda column: (column.name != "id", column.name))
        return {c.key: c.key if c.is_field else f"other_{number}" for number, c in enumerate(columns)}

    @cached_property
    def columns(self) -> list[tuple[str, str, str]]:
        """Our name, type and remote name."""
        types = {name: column.db_type for name, column in BY_NAME.items() if column.db_type != "jsonb"}
        return [
            ("row_version", "bigint", "xmin"),
            *(
                (name, types.get(key, "text"), self.shape.by_key[key].name)
                for key, name in self.names.items()
            ),
        ]

    @property
    def definition(self) -> str:
        return ", ".join(f'"{name}" {db_type}' for name, db_type, _ in self.columns)

    @property
    def new_keys(self) -> list[str]:
        """Those whose column has come, or changed its type or field, since raw.lead was read."""
        new = [column for column in self.shape.columns if column.since > self.last_version]
        return [column.key for column in new] + _former_keys(new)

    def select(self, relation: str, *, is_first: bool = False) -> str:
        """raw.lead's values and `row_version`, from a relation of `columns` that is named `arriving`."""
        was = "false" if is_first else "id = arriving.id"
        return f"""
            select {self._values}, arriving.row_version
            from {relation} left join lateral (select * from raw.lead where {was} offset 0) as was on true
        """

    @cached_property
    def _values(self) -> str:
        values = [f'{self._field(name)} as "{name}"' for name in BY_NAME]
        others = [column for column in self.shape.columns if not column.is_field]
        live_keys = [column.key for column in others] + _former_keys(self.shape.columns)
        parts = [
            f"coalesce(was.extra_json - {_literal(live_keys)}::text[], '{{}}')",
            *(f"jsonb_build_object({_literal(column.key)}, {self._other(column)})" for column in others),
        ]
        empty = [
            f"case when {self._is_empty(c)} then jsonb_build_object({_literal(c.key)}, {self._text(c)}) else '{{}}' end"
            for c in self.shape.columns
            if c.since
        ]
        empty_cells = " || ".join(["'{}'::jsonb", *empty])
        return f"""
            {", ".join(values)},
            nullif(jsonb_strip_nulls({" || ".join(parts)}), '{{}}') as extra_json,
            nullif({empty_cells}, '{{}}') as empty_cells
        """

    def _field(self, name: str) -> str:
        cell, was = f'arriving."{name}"', f'was."{name}"'
        if (column := self.shape.by_key.get(name)) is None:
            return f"coalesce({was}, {self._implied_source()})" if name == "source" else was
        if name in SYSTEM_FIELDS:
            return _ROW_META if name == "nc_row_meta" else cell
        # We may write a value that happens to be the default, and must find it there.
        is_value = "true" if name in WRITTEN_FIELDS else self._is_more_than_default(column)
        return f"case when {self._is_empty(column)} then {was} when {is_value} then {cell} end"

    def _implied_source(self) -> str:
        """A lead whose `source` was blank when that column went stays without one."""
        link = self.shape.link_field
        return f"case when arriving.{link} is distinct from was.{link} then {implied_source(f'arriving.{link}')} end"

    def _other(self, column: ShapeColumn) -> str:
        value = self._text(column) + ("::boolean" if type_name(column.db_type) == "boolean" else "")
        return f"""
            case
                when {self._is_empty(column)} then was.extra_json -> {_literal(column.key)}
                when {self._is_more_than_default(column)} then to_jsonb({value})
            end
        """

    def _is_empty(self, column: ShapeColumn) -> str:
        """Nobody has written to the cell since its column came, and it differs from what the lead held."""
        if not column.since or column.key in SYSTEM_FIELDS:
            return "false"
        is_new, marked = column.since > self.last_version, f"was.empty_cells ? {_literal(column.key)}"
        cell, held = self._text(column), self._held(column)
        # What rides along with a refresh protects no lead, and must read back as it was sent.
        is_default = "false" if column.key in _RIDE_ALONG else _is_default(column, cell)
        return (
            f"{'was.id is not null' if is_new else marked} and {cell} is distinct from {held} "
            f"and ({cell} is null or {is_default})"
            + ("" if column.key in WRITTEN_FIELDS else f" and {held} is not null")
        )

    def _is_more_than_default(self, column: ShapeColumn) -> str:
        """A value stays one when it becomes the default later."""
        cell = self._text(column)
        return f"(({_is_default(column, cell)}) is not true or {cell} = {self._held(column)})"

    def _text(self, column: ShapeColumn) -> str:
        return _unless_blank(column, f'arriving."{self.names[column.key]}"')

    def _held(self, column: ShapeColumn) -> str:
        if column.is_field:
            return _unless_blank(column, f'was."{column.key}"')
        held = f"(was.extra_json ->> {_literal(column.key)})"
        # A snapshot without a shape took a default for a value.
        return held if self.last_version else f"case when not {_is_default(column, held)} then {held} end"


def implied_source(link: str) -> str:
    """In a table without `source`, a row with an OSM link is OSM's."""
    return f"case when {link} collate \"C\" ~* {_literal(_OSM_LINK)} then 'OSM' end"


def holds_a_value(column: ShapeColumn, cell: str) -> str:
    text = _unless_blank(column, cell)
    return f"({text} is not null and not {_is_default(column, text)})"


def _former_keys(columns: Iterable[ShapeColumn]) -> list[str]:
    """Where the values of a column lay in `extra_json` before it became a field."""
    return [column.former_key for column in columns if column.former_key and column.former_key not in BY_NAME]


def _unless_blank(column: ShapeColumn, value: str) -> str:
    if type_name(column.db_type) == "boolean":
        return f"nullif({value}::boolean, false)::text"
    return f"nullif({value}::text, '')"


def _is_default(column: ShapeColumn, text: str) -> str:
    if column.is_computed:
        return f"({text} is not null)"
    defaults = [re.sub(_PADDING, "", default) for default in column.defaults]
    if not defaults:
        return "false"
    return f"(regexp_replace({text} collate \"C\", {_literal(_PADDING)}, '') = any({_literal(defaults)}::text[]))"


def _literal(value: str | list[str]) -> str:
    return sql.Literal(value).as_string()
