"""The port through which the lead table is read. It offers no query, no transaction and no write."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from osmleads_core.noco.schema import TableSchema

MAX_PAGE_SIZE = 50_000


class ReadError(Exception):
    """The table cannot be read as asked. The message gives the cause and the remedy."""


class SchemaChanged(ReadError):
    def __init__(self) -> None:
        super().__init__(
            "The lead table's schema has drifted while it was read. "
            "Run `osmleads schema accept --by NAME`, and then this command again."
        )


@dataclass(frozen=True)
class PageRequest:
    schema_fingerprint: str  # of the schema that the caller has checked
    page_size: int = 10_000
    after_id: int | None = None
    ids: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.page_size <= MAX_PAGE_SIZE:
            raise ValueError(f"A page holds 1 to {MAX_PAGE_SIZE:,} rows, not {self.page_size:,}.")


@dataclass(frozen=True)
class Page:
    """Rows in order of id. A value is PostgreSQL's text for it, which no conversion can lose or refuse.

    A row begins with its version, which changes whenever it is written, and its id.
    """

    columns: tuple[str, ...]
    rows: tuple[tuple[str | None, ...], ...]


def projection(schema: TableSchema, request: PageRequest) -> tuple[str, ...]:
    """The columns of every page: the version, the id, then the others by name."""
    if schema.fingerprint != request.schema_fingerprint:
        raise SchemaChanged
    return ("xmin", "id", *sorted(column.name for column in schema.columns if column.name != "id"))


class NocoReadRepository(Protocol):
    def read_schema(self) -> TableSchema: ...

    def iter_pages(self, request: PageRequest) -> Iterator[Page]: ...
