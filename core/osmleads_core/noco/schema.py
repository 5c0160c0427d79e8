"""The lead table's columns as PostgreSQL has them."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property

from osmleads_core.noco.contract import COLUMNS

_SPELLINGS = {"int4": "integer", "int8": "bigint", "bool": "boolean", "json": "jsonb"}


def type_name(db_type: str) -> str:
    return _SPELLINGS.get(db_type, db_type)


@dataclass(frozen=True)
class TableColumn:
    name: str
    db_type: str
    # What a row holds until someone writes to it, as a page would give it. None if that is blank or false.
    default: str | None = None
    # The database makes up a value for each row, as `now()` does.
    is_computed: bool = False
    # No row can be added without a value for it.
    is_required: bool = False
    is_nullable: bool = True


@dataclass(frozen=True)
class TableSchema:
    columns: tuple[TableColumn, ...]  # in the table's order

    @cached_property
    def fingerprint(self) -> str:
        described = sorted((column.name, type_name(column.db_type)) for column in self.columns)
        return hashlib.sha256(json.dumps(described).encode()).hexdigest()


CONTRACT_SCHEMA = TableSchema(tuple(TableColumn(column.name, column.db_type) for column in COLUMNS))
