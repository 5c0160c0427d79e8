"""Reads a lead table that is given as Python values, for work without a database."""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping

from osmleads_core.noco.contract import by_column_names
from osmleads_core.noco.reading import Page, PageRequest, projection
from osmleads_core.noco.schema import CONTRACT_SCHEMA, TableSchema


class FixtureReadRepository:
    """Takes records keyed by title or by column name, and keeps its own copy."""

    def __init__(
        self, records: Iterable[Mapping[str, object]], schema: TableSchema = CONTRACT_SCHEMA
    ) -> None:
        self._schema = schema
        self._rows: dict[int, dict[str, str | None]] = {}
        for record in records:
            row = {name: _as_text(value) for name, value in by_column_names(record).items()}
            if unknown := row.keys() - {column.name for column in schema.columns}:
                raise ValueError(f"The schema has no column {min(unknown)}.")
            if not row.get("id") or int(str(row["id"])) in self._rows:
                raise ValueError("Each record needs an id of its own.")
            version = zlib.crc32(json.dumps(row, sort_keys=True).encode())
            self._rows[int(str(row["id"]))] = row | {"xmin": str(version)}

    def read_schema(self) -> TableSchema:
        return self._schema

    def iter_pages(self, request: PageRequest) -> Iterator[Page]:
        columns = projection(self._schema, request)
        ids = sorted(
            record_id
            for record_id in (self._rows.keys() if request.ids is None else self._rows.keys() & request.ids)
            if request.after_id is None or record_id > request.after_id
        )
        for start in range(0, len(ids), request.page_size):
            rows = (self._rows[record_id] for record_id in ids[start : start + request.page_size])
            yield Page(columns, tuple(tuple(map(row.get, columns)) for row in rows))


def _as_text(value: object) -> str | None:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict | list):
        return json.dumps(value)
    return None if value is None else str(value)
