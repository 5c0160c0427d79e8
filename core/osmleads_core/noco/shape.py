"""A table's shape: which of its columns holds which of our fields, and what that lets osmleads read and write."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from osmleads_core.noco.contract import BY_NAME, COLUMNS
from osmleads_core.noco.schema import type_name
from osmleads_core.ownership import WRITTEN_FIELDS, owned_by

SYSTEM_FIELDS = owned_by("system")
# The owner's table, as a [columns] section would describe it.
CONTRACT_MAPPING = {column.name: column.title for column in COLUMNS if column.name not in SYSTEM_FIELDS}
TEXT_TYPES = ("text", "varchar")
_WITNESSES = ("id", "created_at", "updated_at", "created_by", "updated_by")
_FREE_TEXT = ("SingleLineText", "LongText", "URL", "Email", "PhoneNumber")
# These fields only ever get a value that passes NocoDB's validation of the type.
_VALID_AS = {"website": "URL", "osm_url": "URL", "email": "Email"}


@dataclass(frozen=True)
class ShapeColumn:
    name: str  # the physical column
    db_type: str
    # Our field, or else the column's key in `extra_json`. It stays when the column is renamed.
    key: str = ""
    former_key: str | None = None
    # The version of the shape in which the column came by this key and type.
    since: int = 0
    # Rows keep an old default when the column gets a new one, so these are all that it has had.
    defaults: tuple[str, ...] = ()
    is_computed: bool = False
    is_required: bool = False
    is_nullable: bool = True
    # What NocoDB says of it, if that can be read.
    column_id: str | None = None
    title: str | None = None
    ui_type: str | None = None
    is_validated: bool = False

    @property
    def is_field(self) -> bool:
        return self.key in BY_NAME

    @property
    def label(self) -> str:
        return self.title or (BY_NAME[self.name].title if self.name in BY_NAME else self.name)

    def can_hold(self, field: str) -> bool:
        wanted, found = type_name(BY_NAME[field].db_type), type_name(self.db_type)
        return wanted == found or (wanted in TEXT_TYPES and found in TEXT_TYPES)

    def why_unwritable(self) -> str | None:
        """Why NocoDB would refuse some of the values that OSM gives for the column's field."""
        if self.key not in WRITTEN_FIELDS or self.db_type not in TEXT_TYPES:
            return None
        if self.ui_type not in (None, *_FREE_TEXT):
            return f'"{self.label}" is a {self.ui_type}, which does not take any text; make it a text field'
        if self.is_validated and _VALID_AS.get(self.key) != self.ui_type:
            return f'"{self.label}" is validated, and would refuse true values; switch its validation off'
        return None


@dataclass(frozen=True)
class Shape:
    version: int
    columns: tuple[ShapeColumn, ...]  # by name
    mapping: Mapping[str, str]  # the settings that it was made from

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Shape":
        columns = (ShapeColumn(**each | {"defaults": tuple(each["defaults"])}) for each in stored["columns"])
        return cls(stored["version"], tuple(columns), stored["mapping"])

    @cached_property
    def by_key(self) -> Mapping[str, ShapeColumn]:
        return {column.key: column for column in self.columns}

    @cached_property
    def absent_fields(self) -> list[str]:
        return [name for name in BY_NAME if name not in self.by_key]

    @cached_property
    def unwritable_fields(self) -> list[str]:
        """The absent fields, and those whose column is read but would refuse our values."""
        return self.absent_fields + [column.key for column in self.columns if column.why_unwritable()]

    @cached_property
    def unwritten_values(self) -> dict[str, list[str]]:
        """What a field reads as although nobody wrote it: a blank without a column, or its column's default."""
        defaults = {
            column.key: list(column.defaults)
            for column in self.columns
            if column.is_field and column.defaults
        }
        return {name: [""] for name in self.absent_fields} | defaults

    @cached_property
    def keys_by_label(self) -> Mapping[str, str]:
        """Our key for each name that the API, the audit or a program may call a column by."""
        # The audit also tells of columns that went before osmleads came.
        keys = {title: name for name, title in CONTRACT_MAPPING.items() if self.mapping == CONTRACT_MAPPING}
        for attribute in ("name", "label", "column_id"):
            keys |= {label: c.key for c in self.columns if (label := getattr(c, attribute))}
        return keys

    @property
    def link_field(self) -> str:
        return "osm_url" if "osm_url" in self.by_key else "osm_type"

    def api_name(self, key: str) -> str:
        """NocoDB takes a title, a physical name or an id. A title could be another column's name."""
        column = self.by_key[key]
        is_ambiguous = any(other.name == column.label for other in self.columns if other is not column)
        return (column.column_id if is_ambiguous else None) or column.label

    def why_unusable(self) -> str | None:
        if lacking := [BY_NAME[name].title for name in _WITNESSES if name in self.absent_fields]:
            return f"It lacks NocoDB's own {', '.join(lacking)}, which tell who wrote a row"
        writable = BY_NAME.keys() - self.unwritable_fields
        if "name" not in writable:
            return "It has no text column for a business's name; add one, or name it as name under [columns]"
        if "osm_url" not in writable and not {"osm_type", "osm_id"} <= writable:
            return "It has no URL column for the OSM link; add one, or name it as osm_url under [columns]"
        return None
