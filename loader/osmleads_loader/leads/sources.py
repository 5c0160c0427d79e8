"""Where the lead table and its evidence are."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from psycopg import sql

from osmleads_core.noco.postgres_reader import PostgresReadRepository
from osmleads_core.noco.reading import NocoReadRepository, ReadError, SchemaChanged
from osmleads_core.sidecar.errors import Failed, Refused
from osmleads_loader.leads.database import ReadOnlyDatabase, Unreadable

log = logging.getLogger("osmleads")


@dataclass(frozen=True)
class LeadSource:
    database: ReadOnlyDatabase
    schema: str
    table: str
    mapping: Mapping[str, str]  # our fields, and the titles of their columns
    acknowledged_columns: tuple[str, ...]

    @property
    def relation(self) -> sql.Identifier:
        return sql.Identifier(self.schema, self.table)

    @contextmanager
    def reading(self) -> Iterator[NocoReadRepository]:
        """Without the lead table nothing can go on, so each failure is the user's to see."""
        try:
            with self.database.reading():
                yield PostgresReadRepository(self.database, self.schema, self.table)
        except Unreadable as error:
            raise Failed(
                f"The lead table's database cannot be read ({error}); "
                "start it, or correct the read DSN that [noco] names."
            ) from None
        except SchemaChanged as error:
            raise Refused(str(error)) from None
        except ReadError as error:
            raise Failed(str(error)) from None

    def warn_if_writable(self) -> None:
        if self.database.may_write(self.relation):
            log.warning(
                "The read role can write to the lead table. osmleads only reads with it, but a read-only "
                "role is safer: `osmleads doctor` prints the SQL for one."
            )


@dataclass(frozen=True)
class MetaSource:
    """NocoDB's own tables."""

    database: ReadOnlyDatabase
    schema: str
    table_id: str

    def relation(self, table: str) -> sql.Identifier:
        return sql.Identifier(self.schema, table)


@dataclass(frozen=True)
class DownstreamSource:
    name: str
    database: ReadOnlyDatabase
    schema: str
    table: str
    # In raw.downstream_row's order: source id, domain, email, website, campaign.
    columns: tuple[str | None, ...]
    fault: str | None = None  # why it is known to be unreadable

    @property
    def relation(self) -> sql.Identifier:
        return sql.Identifier(self.schema, self.table)


@dataclass(frozen=True)
class Sources:
    leads: LeadSource
    meta: MetaSource
    downstream: tuple[DownstreamSource, ...]

    def close(self) -> None:
        self.leads.database.close()
        self.meta.database.close()
        for table in self.downstream:
            table.database.close()
