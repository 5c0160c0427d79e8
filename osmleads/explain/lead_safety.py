"""Hands one lead and its evidence to the SQL function that holds the twelve checks."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.dbt.shared_build import shared_is_current
from osmleads.jobs.loading_leads import live_leads
from osmleads_core.noco.contract import BY_NAME, VIRTUAL_COLUMN, by_column_names
from osmleads_core.noco.shape import Shape
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Failed
from osmleads_loader.leads.arriving import Arriving
from osmleads_loader.leads.columns import last_shape_version, recorded_shape
from osmleads_loader.leads.records import as_records, readable_part


def look_up_relationships(workspace: Workspace, record_id: int) -> Row:
    with workspace.connect() as connection:
        _require_built(workspace, connection)
        with live_leads(workspace, connection) as live:
            record = live.records([record_id]).get(record_id)
            if record is None:
                raise Failed(f"The lead table has no row {record_id}.")
            evidence = live.evidence([record_id])[record_id]
        relationships: Row = scalar(
            connection,
            f"select {SHARED_SCHEMA}.recorded_relationships(%s, %s)",
            [_as_json(record), _as_json(evidence)],
        )
    return relationships | {"live_record": record}


def ask_safety(workspace: Workspace, record: Mapping[str, Any], relationships: Mapping[str, Any]) -> Row:
    with workspace.connect() as connection:
        _require_built(workspace, connection)
        shape = recorded_shape(connection, workspace.settings.noco.table_id)
        fields = _as_lead(connection, shape, record) if shape else by_column_names(record)
        safety: Row = scalar(
            connection,
            f"select {SHARED_SCHEMA}.lead_safety({SHARED_SCHEMA}.canonical_record(%s), %s, false)",
            [_as_json(fields), _as_json(dict(relationships))],
        )
    return safety


def _as_lead(connection: Connection, shape: Shape, record: Mapping[str, Any]) -> Row:
    """The record as a snapshot would hold it. A key that names no column stays, so that safety reports it."""
    given = {shape.keys_by_label.get(key, key): value for key, value in record.items()}
    given.pop(VIRTUAL_COLUMN.title, None)
    readable = readable_part(shape, given)
    arriving = Arriving(shape, "", last_shape_version(connection) or 0)
    [shaped] = as_records(connection, arriving, [readable | {"id": given.get("id")}])
    fields = {key: value for key, value in given.items() if key in BY_NAME or key not in shape.by_key}
    fields |= {key: shaped[key] for key in (*readable, *shape.absent_fields) if key in BY_NAME}
    # Without a value here, safety takes the snapshot's, since a caller may leave columns out.
    return fields | ({"extra_json": shaped["extra_json"]} if shaped["extra_json"] else {})


def _require_built(workspace: Workspace, connection: Connection) -> None:
    """A question must not start a build, which takes minutes and keeps every plan waiting."""
    if not shared_is_current(workspace, connection, with_caches=False):
        raise Failed(
            "The sidecar's rules are not built for these settings, or are being built; run `osmleads load noco`."
        )


def _as_json(value: object) -> str:
    return json.dumps(value, default=lambda odd: float(odd) if isinstance(odd, Decimal) else str(odd))
