"""`schema accept`: says what follows from each change to the table's columns, and records the new shape."""

from contextlib import closing
from dataclasses import dataclass

from psycopg import sql

from osmleads.config.workspace import Workspace
from osmleads.jobs.loading_leads import sources_of
from osmleads.terminal import counted
from osmleads_core.noco.drift import Drift
from osmleads_core.noco.shape import SYSTEM_FIELDS, ShapeColumn
from osmleads_core.ownership import WRITTEN_FIELDS
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.locks import snapshot_lock
from osmleads_loader.leads.arriving import holds_a_value
from osmleads_loader.leads.columns import observe, record_shape
from osmleads_loader.leads.snapshot import newest_snapshot
from osmleads_loader.leads.sources import LeadSource


@dataclass(frozen=True)
class Change:
    kind: str
    change: str
    follows: str
    leads_with_a_value: int | None = None


def accept_columns(workspace: Workspace, by: str, *, dry_run: bool = False) -> list[Change]:
    with (
        closing(sources_of(workspace.settings)) as sources,
        workspace.connect() as connection,
        snapshot_lock(connection),
    ):
        newest_snapshot(connection, sources.meta.table_id)
        observed = observe(connection, sources)
        observed.refuse_unusable()
        changes = [_weigh(connection, sources.leads, drift) for drift in observed.drift]
        if changes and not dry_run:
            with connection.transaction():
                record_shape(connection, sources.meta.table_id, observed, by)
    return changes


def _weigh(connection: Connection, leads: LeadSource, drift: Drift) -> Change:
    was, now, count = drift.was, drift.now, None
    if was and not now:
        count = scalar(connection, f"select count(*) from raw.lead where {_held(was)}")
        follows = _without(was, counted(count, "lead"))
    elif now is None:
        follows = "That field reads as blank, and is not written."
    elif drift.kind == "renamed" or now.key in SYSTEM_FIELDS or (was and was.key == now.key):
        follows = "Nothing else changes."
    elif now.key in WRITTEN_FIELDS:
        follows = (
            f"osmleads fills it with each lead's {now.key}, and overwrites no value that it finds there."
        )
    else:
        count = _held_in_table(leads, now)
        follows = (
            f"A value in it protects its lead from deletion; {counted(count, 'lead has', 'leads have')} one."
        )
        if now.defaults or now.is_computed:
            follows += " Its default is no value."
        if was and was.is_field and drift.kind == "retyped":
            follows = f"It cannot hold {was.key} any more. {follows}"
    if now and (why := now.why_unwritable()):
        follows = f"osmleads reads it, but cannot write to it: {why}."
    return Change(drift.kind, drift.told, follows, count)


def _without(column: ShapeColumn, leads: str) -> str:
    if column.key in (*WRITTEN_FIELDS, *SYSTEM_FIELDS):
        return "It is written no more. A lead that it protected stays protected."
    return f"It protects no further lead; {leads} had a value, and those stay protected."


def _held(column: ShapeColumn) -> str:
    """Whether a row of raw.lead has a value in the column."""
    if column.is_field:
        return f"coalesce({sql.Identifier(column.key).as_string()}::text not in ('', 'false'), false)"
    return f"coalesce(extra_json ? {sql.Literal(column.key).as_string()}, false)"


def _held_in_table(leads: LeadSource, column: ShapeColumn) -> int:
    held = holds_a_value(column, sql.Identifier(column.name).as_string())
    with leads.reading():
        query = sql.SQL("select count(*) from {} where ").format(leads.relation) + sql.SQL(held)
        return int(leads.database.fetch(query)[0][0])
