"""Hands one lead and its evidence to the SQL function that holds the twelve checks."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA
from osmleads.dbt.shared_build import shared_is_current
from osmleads.jobs.loading_leads import live_leads
from osmleads_core.noco.contract import BY_NAME, by_column_names
from osmleads_core.sidecar.connection import Connection, Row, scalar
from osmleads_core.sidecar.errors import Failed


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
    fields = by_column_names(record)
    # The snapshot keeps acknowledged columns apart, and only where they hold a value.
    added = {
        name: fields.pop(name, None)
        for name in workspace.settings.noco.acknowledged_columns
        if name not in BY_NAME
    }
    if filled := {
        name: value for name, value in added.items() if value is not False and value not in (None, "")
    }:
        fields["extra_json"] = filled
    with workspace.connect() as connection:
        _require_built(workspace, connection)
        safety: Row = scalar(
            connection,
            f"select {SHARED_SCHEMA}.lead_safety({SHARED_SCHEMA}.canonical_record(%s), %s, false)",
            [_as_json(fields), _as_json(dict(relationships))],
        )
    return safety


def _require_built(workspace: Workspace, connection: Connection) -> None:
    """A question must not start a build, which takes minutes and keeps every plan waiting."""
    if not shared_is_current(workspace, connection, with_caches=False):
        raise Failed(
            "The sidecar's rules are not built for these settings, or are being built; run `osmleads load noco`."
        )


def _as_json(value: object) -> str:
    return json.dumps(value, default=lambda odd: float(odd) if isinstance(odd, Decimal) else str(odd))
