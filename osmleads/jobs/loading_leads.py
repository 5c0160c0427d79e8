"""The lead table as the settings describe it: its snapshot, its schema check and its live rows."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import partial

from osmleads.config.settings import Section, Settings
from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import importing_dbt
from osmleads.dbt.shared_build import ensure_shared
from osmleads_core.noco.shape import CONTRACT_MAPPING
from osmleads_core.sidecar.connection import Connection, parse_dsn, scalar
from osmleads_core.sidecar.locks import snapshot_lock
from osmleads_loader.leads.columns import checked_columns
from osmleads_loader.leads.database import ReadOnlyDatabase
from osmleads_loader.leads.live import LiveLeads
from osmleads_loader.leads.snapshot import LeadSnapshot, take_snapshot
from osmleads_loader.leads.sources import DownstreamSource, LeadSource, MetaSource, Sources

log = logging.getLogger("osmleads")


def load_noco(
    workspace: Workspace, connection: Connection | None = None, *, allow_removed: int = 0
) -> LeadSnapshot:
    """Takes a snapshot and normalises what changed. A caller that holds the lock passes its connection."""
    with (
        closing(sources_of(workspace.settings)) as sources,
        nullcontext(connection) if connection else workspace.connect() as sidecar,
        snapshot_lock(sidecar),
    ):
        log.info("Reading the lead table")
        with importing_dbt():
            snapshot = take_snapshot(sidecar, sources, allow_removed=allow_removed)
        sources.close()
        ensure_shared(workspace, sidecar)
    return snapshot


def snapshot_has_other_columns(workspace: Workspace, connection: Connection) -> bool:
    """Refuses a lead table whose columns have drifted, naming each."""
    with closing(sources_of(workspace.settings)) as sources:
        arriving = checked_columns(connection, sources).arriving
    return arriving.last_version != arriving.shape.version


def snapshot_is_behind_our_writes(connection: Connection) -> bool:
    """Such a snapshot would show our own writes as undone by someone else."""
    return bool(
        scalar(
            connection,
            """
            select exists (
                select from ledger.write_journal
                where event in ('intent', 'applied')
                    and id > (select coalesce(max(journal_mark), 0) from raw.lead_snapshot)
            )
            """,
        )
    )


@contextmanager
def live_leads(workspace: Workspace, connection: Connection) -> Iterator[LiveLeads]:
    with closing(sources_of(workspace.settings)) as sources:
        yield LiveLeads(connection, sources)


def sources_of(settings: Settings) -> Sources:
    """Connects to nothing yet. Only the lead table's DSN must be there: the others may be unreadable."""
    noco = settings.noco
    read_dsn = noco.secret("read_dsn", "[noco]")
    parse_dsn(read_dsn, "[noco]")
    lead_database = ReadOnlyDatabase(lambda: read_dsn, "[noco]")

    def database(section: Section, secret: str, title: str) -> ReadOnlyDatabase:
        if not section.has_secret(secret):
            return lead_database
        return ReadOnlyDatabase(partial(section.secret, secret, title), title)

    mapping = settings.columns or CONTRACT_MAPPING
    return Sources(
        LeadSource(lead_database, noco.db_schema, noco.table, mapping, tuple(noco.acknowledged_columns)),
        MetaSource(database(noco, "meta_dsn", "[noco]"), noco.meta_schema, noco.table_id),
        tuple(
            DownstreamSource(
                table.name,
                database(table, "dsn", "[[downstream]]"),
                table.db_schema,
                table.table,
                (
                    table.source_id_column,
                    table.domain_column,
                    table.email_column,
                    table.website_column,
                    table.campaign_column,
                ),
            )
            for table in settings.downstream or []
        ),
    )
